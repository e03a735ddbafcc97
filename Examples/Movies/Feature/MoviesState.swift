import Sluice

/// Everything that the app knows.
package struct MoviesState: Equatable, Codable, Sendable {
    package var list: MovieList
    package var watchlist: Watchlist
    /// The details page, while it is open.
    package var details: MovieDetails?
    /// Failures and recoveries, each of which a view tells the user once.
    package var notices = OneOff<String>()

    package init(strategy: SaveStrategy = .optimistic, movies: [Movie] = []) {
        list = MovieList(movies: movies)
        watchlist = Watchlist(strategy: strategy)
    }
}
