import MoviesFeature
import Sluice
import SluicePlugins

/// The front end for a pipe: one command a line, each with all its effects before the next.
@MainActor
struct LineByLine: FrontEnd {
    let store: ChildStore<MoviesState>

    func run() async -> Int32 {
        await store.dispatchAndWait(RefreshEvent.didAppear)
        guard store.list.phase == .loaded else { return 1 }

        var input = LineReader()
        while let line = await input.next(), !Task.isCancelled {
            do {
                guard let command = try Command(line: line) else { continue }
                if command == .quit { break }
                try await perform(command)
            } catch let error as UsageError {
                tell(error.description)
            } catch {
                return exitStatus(reporting: error)
            }
        }
        return 0
    }

    private func perform(_ command: Command) async throws {
        switch command {
        case .search(let text):
            await store.dispatchAndWait(SearchEvent.didSubmit(text))
        case .toggle(let row):
            await store.dispatchAndWait(MovieListEvent.didTapWatchToggle(rowIndex: try index(of: row)))
        case .watchAll:
            await store.dispatchAndWait(MovieListEvent.didTapWatchAll)
        case .details(let row):
            await store.dispatchAndWait(MovieListEvent.didSelect(rowIndex: try index(of: row)))
            try Console.print(store.state.detailsPage)
        case .back:
            guard let page = store.child(Movies.details) else { throw UsageError("no details are open") }
            await page.dispatchAndWait(MovieDetailsEvent.didTapBack)
        case .download(let row):
            try await child(at: row)?.dispatchAndWait(MovieRowEvent.didTapDownload)
        case .remove(let row):
            try await child(at: row)?.dispatchAndWait(MovieRowEvent.didTapRemove)
        case .undo:
            guard store.watchlist.history.canUndo else { throw UsageError("nothing to undo") }
            await store.dispatchAndWait(UndoEvent.undo)
        case .redo:
            guard store.watchlist.history.canRedo else { throw UsageError("nothing to redo") }
            await store.dispatchAndWait(UndoEvent.redo)
        case .refresh:
            await store.dispatchAndWait(RefreshEvent.didPullToRefresh)
        case .list:
            if store.list.visibleRows.isEmpty { tell("no films to list") }
            try Console.print(store.state.listing)
        case .help:
            try Console.print(text: Help.commands)
        case .quit:
            break
        }
    }

    private func index(of row: Int) throws(UsageError) -> Int {
        let count = store.list.visibleRows.count
        guard row >= 1, row <= count else {
            let rows = count == 0 ? "the list is empty" : "the rows are 1 to \(count)"
            throw UsageError("there is no row \(row); \(rows)")
        }
        return row - 1
    }

    private func child(at row: Int) throws(UsageError) -> ChildStore<MovieRow>? {
        store.child(Movies.rows, id: store.list.visibleRows[try index(of: row)].id)
    }
}
