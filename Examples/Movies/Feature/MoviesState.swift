import Sluice
import SluicePlugins

/// Everything that the app knows.
package struct MoviesState: Equatable, Codable, Sendable {
    package var list: MovieList
    package var watchlist: Watchlist
    /// The details page, while it is open.
    package var details: MovieDetails?
    /// Failures and recoveries, each of which a view tells the user once.
    package var notices = OneOff<String>()
    /// Why marks are not being remembered, for as long as they are not.
    package var libraryFailure: PersistenceError.Kind?

    package init(strategy: SaveStrategy = .optimistic, movies: [Movie] = []) {
        list = MovieList(movies: movies)
        watchlist = Watchlist(strategy: strategy)
    }
}
