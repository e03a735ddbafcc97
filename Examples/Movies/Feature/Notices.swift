import Sluice
import SluicePlugins

extension MoviesState {
    /// Words every part's failures for the user. The parts need not know of it: any reducer may take any action.
    static let noticeReducer = Reducer<MoviesState>.all {
        Reducer<MoviesState> { (state, action: SaveAction) in
            guard case .rollBack(let marks, let reason) = action else { return }
            state.notices.emit("Could not save \(state.name(of: Array(marks.keys))): \(reason)")
        }
        Reducer<MoviesState> { (state, _: UndoOutcomeAction) in
            state.notices.emit("Nothing changed: a failed save or a refresh had already done that.")
        }
        Reducer<MoviesState> { (state, action: SearchAction) in
            guard case .fail(let reason) = action else { return }
            state.notices.emit("Could not search: \(reason)")
        }
        Reducer<MoviesState> { (state, action: RefreshAction) in
            guard case .fail(let reason) = action else { return }
            state.notices.emit("Could not load the films: \(reason)")
        }
        Reducer<MoviesState> { (state, error: PersistenceError) in
            state.libraryFailure = error.kind
            state.notices.emit("Marks are not being remembered. \(error)")
        }
        Reducer<MoviesState> { (state, _: PersistenceRecovery) in
            state.libraryFailure = nil
            state.notices.emit("Marks are being remembered again.")
        }
        Reducer(from: Movies.rows) { (state, action: MovieRowAction, id) in
            guard case .setDownload(.failed(let reason)) = action else { return }
            state.notices.emit("Could not download \(state.name(of: [id])): \(reason)")
        }
    }

    private func name(of ids: [Movie.ID]) -> String {
        ids.count == 1 ? list.rows[id: ids[0]]?.movie.label ?? ids[0] : "\(ids.count) films"
    }
}
