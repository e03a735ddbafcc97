import MoviesFeature
import SluiceTesting
import Testing

/// A reducer alone: given a state, when an action comes, then the state changes so.
struct ReducerTests {
    @Test func `a rollback keeps a newer edit`() {
        let jaws = Movie.jaws.id
        ReducerTest(Watchlist.reducer, given: Watchlist(strategy: .optimistic))
            .when(WatchAction.setMovieAsWatched(movieId: jaws)) { $0.unsent = [jaws: true] }
            .when(SaveAction.startSaving) { ($0.unsent, $0.sending) = ([:], [jaws: true]) }
            .when(WatchAction.setMovieAsUnwatched(movieId: jaws)) { $0.unsent = [jaws: false] }
            .when(SaveAction.rollBack([jaws: true], reason: "offline")) { $0.sending = [:] }
    }

    @Test func `a row's action changes the row that sent it`() {
        ReducerTest(Movies.reducer, given: MoviesState(movies: .three))
            .when(MovieRowAction.setDownload(.finished), from: .child(Movies.rows, id: Movie.jaws.id)) {
                $0.list.rows[2].download = .finished
            }
    }
}
