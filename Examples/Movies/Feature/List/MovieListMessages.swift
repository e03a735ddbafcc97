import Sluice

/// What the user did, in the view's own terms. A row index counts the visible rows from 0.
package enum MovieListEvent: EventProtocol, Equatable {
    case didTapWatchToggle(rowIndex: Int)
    case didTapWatchAll
    case didSelect(rowIndex: Int)
}

/// What must change. A film is named by its id, which stays right when rows move.
package enum MovieListAction: ActionProtocol, Equatable, Codable {
    case openDetails(Movie)
    case closeDetails
    case removeMovie(movieId: Movie.ID)
}

extension MovieList {
    /// It takes the whole state, because the list opens and closes the details page.
    static let reducer = Reducer<MoviesState> { (state, action: MovieListAction) in
        switch action {
        case .openDetails(let movie):
            if state.details?.id != movie.id { state.details = MovieDetails(movie: movie) }
        case .closeDetails:
            state.details = nil
        case .removeMovie(let id):
            state.list.rows.remove(id: id)
            state.list.removed.append(id)
            if state.details?.id == id { state.details = nil }
        }
    }
}
