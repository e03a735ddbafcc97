import Sluice

/// The user's edits.
package enum WatchAction: ActionProtocol, Equatable, Codable {
    case setMovieAsWatched(movieId: Movie.ID)
    case setMovieAsUnwatched(movieId: Movie.ID)
    case setMoviesAsWatched(movieIds: [Movie.ID])
}

/// The progress of those edits to the service.
package enum SaveAction: ActionProtocol, Equatable, Codable {
    case startSaving
    case confirm(Marks)
    case rollBack(Marks, reason: String)
}

extension Watchlist {
    package static let reducer = edits <> saves

    private static let edits = Reducer<Watchlist> { (watchlist, action: WatchAction) in
        switch action {
        case .setMovieAsWatched(let id): watchlist.unsent[id] = true
        case .setMovieAsUnwatched(let id): watchlist.unsent[id] = false
        case .setMoviesAsWatched(let ids): for id in ids { watchlist.unsent[id] = true }
        }
    }

    private static let saves = Reducer<Watchlist> { (watchlist, action: SaveAction) in
        switch action {
        case .startSaving:
            for id in watchlist.readyToSend.keys {
                watchlist.sending[id] = watchlist.unsent.removeValue(forKey: id)
            }
        case .confirm(let marks):
            watchlist.saved.apply(marks)
            for id in marks.keys { watchlist.sending[id] = nil }
        case .rollBack(let marks, _):
            for id in marks.keys { watchlist.sending[id] = nil }
        }
    }
}
