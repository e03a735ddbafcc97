import Sluice

/// Decides what a tap on the list means. It turns a row into an id at once, before any reply can move the rows.
package struct MovieListMiddleware: EventMiddleware {
    package init() {}

    package func handle(event: MovieListEvent, context: MiddlewareContext<MoviesState>, next: NextEvent) {
        let list = context.state.list
        switch event {
        case .didTapWatchToggle(let rowIndex):
            if let movie = list.movie(atRow: rowIndex) { Self.toggle(movie.id, context: context) }
        case .didTapWatchAll:
            let watchlist = context.state.watchlist
            let ids = list.visibleRows.ids.filter {
                watchlist.acceptsTaps(on: $0) && !watchlist.wantsWatched($0)
            }
            if !ids.isEmpty { context.trigger(WatchAction.setMoviesAsWatched(movieIds: ids)) }
        case .didSelect(let rowIndex):
            if let movie = list.movie(atRow: rowIndex) { context.trigger(MovieListAction.openDetails(movie)) }
        }
        next(event)
    }

    /// Answers the events that rows and the details page leave to their parent.
    static var children: Pipeline<MoviesState> {
        Pipeline {
            Pipeline.on(event: MovieRowEvent.self) { event, context in
                guard event == .didTapRemove, let id = context.sender(in: Movies.rows) else { return }
                context.trigger(MovieListAction.removeMovie(movieId: id))
            }
            Pipeline.on(event: MovieDetailsEvent.self) { event, context in
                guard let id = context.state.details?.id else { return }
                switch event {
                case .didTapWatchToggle: toggle(id, context: context)
                case .didTapBack: context.trigger(MovieListAction.closeDetails)
                }
            }
        }
    }

    private static func toggle(_ id: Movie.ID, context: MiddlewareContext<MoviesState>) {
        let watchlist = context.state.watchlist
        guard watchlist.acceptsTaps(on: id) else { return }
        let action: WatchAction =
            watchlist.wantsWatched(id) ? .setMovieAsUnwatched(movieId: id) : .setMovieAsWatched(movieId: id)
        context.trigger(action)
    }
}
