// The SwiftUI front end has not yet been built with an Apple SDK.
#if canImport(SwiftUI)
import MoviesFeature
import Sluice
import SluicePlugins
import SluiceSwiftUI
import SwiftUI

struct MovieListView: View {
    let store: ChildStore<MoviesState>

    @State private var notice = ""
    @State private var showsNotice = false
    @State private var notices: StateSubscription?

    var body: some View {
        let query = store.binding(\.list.query) { SearchEvent.didType($0) }
        let page = store.presentationBinding(of: Movies.details, dismiss: MovieDetailsEvent.didTapBack)
        let history = store.child(\.watchlist.history).state
        NavigationStack {
            List(Array(visibleIDs.enumerated()), id: \.element) { index, id in
                if let row = store.child(Movies.rows, id: id) {
                    HStack {
                        WatchButton(store: store, id: id) {
                            store.dispatch(MovieListEvent.didTapWatchToggle(rowIndex: index))
                        }
                        Button(row.movie.label) { store.dispatch(MovieListEvent.didSelect(rowIndex: index)) }
                        Spacer()
                        MovieRowControls(store: row.narrowed(to: MovieRowEvent.self))
                    }
                    .buttonStyle(.borderless)
                }
            }
            .navigationTitle("Movies")
            .navigationDestination(item: Binding(page)) { page in
                MovieDetailsView(store: page.store, app: store)
            }
            .searchable(text: Binding(query))
            .refreshable { @MainActor in await store.dispatchAndWait(RefreshEvent.didPullToRefresh) }
            .toolbar {
                Button("Undo") { store.dispatch(UndoEvent.undo) }.disabled(!history.canUndo)
                Button("Redo") { store.dispatch(UndoEvent.redo) }.disabled(!history.canRedo)
                Button("Watch All") { store.dispatch(MovieListEvent.didTapWatchAll) }
            }
        }
        .alert(notice, isPresented: $showsNotice) {}
        .onAppear {
            notices = store.subscribe(toEach: \.notices) { (notice, showsNotice) = ($0, true) }
            store.dispatch(RefreshEvent.didAppear)
        }
        .onDisappear { notices = nil }
    }

    /// Reads ids and not rows, so that one row's download does not redraw the list.
    private var visibleIDs: [Movie.ID] {
        let ids = store.childIDs(in: Movies.rows)
        return store.child(\.list.matches).state?.filter(Set(ids).contains) ?? ids
    }
}
#endif
