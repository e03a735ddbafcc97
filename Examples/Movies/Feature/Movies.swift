import Sluice
import SluicePlugins

/// The whole feature, put together from its parts. Start reading here.
package enum Movies {
    package static let rows = Scope(each: \MoviesState.list.rows)
    package static let details = Scope(optional: \MoviesState.details)

    package static let reducer = Reducer<MoviesState>.all {
        MovieList.reducer
        MovieList.searchReducer.lift(\.list)
        Watchlist.reducer.lift(\.watchlist)
        Watchlist.undoReducer.lift(\.watchlist)
        Reducer.persistence(\.watchlist.saved)
        MovieRow.reducer.lift(rows)
        MovieDetails.reducer.lift(details)
        MoviesState.refreshReducer
        MoviesState.noticeReducer
    }

    package static func middleware(service: any MovieService, refreshingEvery interval: Duration? = nil)
        -> Pipeline<MoviesState>
    {
        Pipeline {
            MovieListMiddleware()
            MovieListMiddleware.children
            SearchMiddleware(service: service).lift(\.list)
            SavingMiddleware(service: service).lift(\.watchlist)
            Watchlist.undoMiddleware().lift(\.watchlist)
            UndoOutcomeMiddleware().lift(\.watchlist)
            RefreshMiddleware(service: service)
            if let interval {
                TimerMiddleware(.every(interval, dispatch: RefreshEvent.refreshIsDue))
            }
            Pipeline(rows) { DownloadMiddleware(service: service) }
            Pipeline(details) { MovieDetails.middleware(service: service) }
        }
    }

    /// Remembers the marks that the service has confirmed. Keep it, to await its load and its last write.
    package static func library(in storage: any PersistenceStorage) -> PersistenceMiddleware<
        MoviesState, Library
    > {
        PersistenceMiddleware(\.watchlist.saved, storage: storage, delay: .milliseconds(100)) {
            initial, edited, stored in
            var library = stored
            library.apply(initial.changes(to: edited))
            return library
        }
    }
}
