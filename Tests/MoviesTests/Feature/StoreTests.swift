import MoviesFeature
import Sluice
import Testing

/// The feature in an ordinary store, with the embedded service.
@MainActor
struct StoreTests {
    private func store(_ strategy: SaveStrategy, failRate: Double = 0) async throws -> Store<MoviesState> {
        let service = EmbeddedMovieService(catalog: try .builtIn(), failRate: failRate)
        let store = Store(
            initialState: MoviesState(strategy: strategy), reducer: Movies.reducer,
            middleware: Movies.middleware(service: service))
        store.onIssue = { Issue.record("\($0)") }
        await store.dispatchAndWait(RefreshEvent.didAppear)
        await store.dispatchAndWait(SearchEvent.didSubmit("miserables"))
        return store
    }

    @Test(arguments: SaveStrategy.allCases)
    func `a toggled film is watched`(strategy: SaveStrategy) async throws {
        let store = try await store(strategy)
        await store.dispatchAndWait(MovieListEvent.didTapWatchToggle(rowIndex: 0))
        #expect(store.state.watchlist.status(of: "Les Misérables (2012)") == .watched)
    }

    @Test(arguments: SaveStrategy.allCases)
    func `a failed save leaves the film unwatched, and says so`(strategy: SaveStrategy) async throws {
        let store = try await store(strategy, failRate: 1)
        await store.dispatchAndWait(MovieListEvent.didTapWatchToggle(rowIndex: 0))
        #expect(store.state.watchlist.wanted == Library())
        #expect(store.state.notices.latest == "Could not save Les Misérables (2012): the service failed")
    }
}
