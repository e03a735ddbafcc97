import Sluice

/// The whole feature, put together from its parts. Start reading here.
package enum Movies {
    package static let rows = Scope(each: \MoviesState.list.rows)
    package static let details = Scope(optional: \MoviesState.details)

    package static let reducer = Reducer<MoviesState>.all {
        MovieList.reducer
        MovieList.searchReducer.lift(\MoviesState.list)
        Watchlist.reducer.lift(\MoviesState.watchlist)
        MovieRow.reducer.lift(rows)
        MovieDetails.reducer.lift(details)
        MoviesState.refreshReducer
        MoviesState.noticeReducer
    }

    package static func middleware(service: any MovieService) -> Pipeline<MoviesState> {
        Pipeline {
            MovieListMiddleware()
            MovieListMiddleware.children
            SearchMiddleware(service: service).lift(\MoviesState.list)
            SavingMiddleware(service: service).lift(\MoviesState.watchlist)
            RefreshMiddleware(service: service)
            Pipeline(rows) { DownloadMiddleware(service: service) }
            Pipeline(details) { MovieDetails.middleware(service: service) }
        }
    }
}
