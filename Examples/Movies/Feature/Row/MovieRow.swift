import Sluice

/// One film in the list, with its download.
package struct MovieRow: Identifiable, Equatable, Codable, Sendable {
    package enum Download: Equatable, Codable, Sendable {
        case idle
        case running(percent: Int)
        case finished
        case failed(reason: String)
    }

    package let movie: Movie
    package var download = Download.idle

    package var id: Movie.ID { movie.id }

    package init(movie: Movie) {
        self.movie = movie
    }
}

// No message names a film: the store knows which row each one belongs to.

package enum MovieRowEvent: EventProtocol {
    /// Starts the download, or stops it if it is running.
    case didTapDownload
    /// The list answers this one.
    case didTapRemove
}

package enum MovieRowAction: ActionProtocol, Equatable, Codable {
    case setDownload(MovieRow.Download)
}

extension MovieRow {
    package static let reducer = Reducer<MovieRow> { (row, action: MovieRowAction) in
        switch action {
        case .setDownload(let download): row.download = download
        }
    }
}
