import Sluice
import SluicePlugins

/// Undo changes what the user wants, and `SavingMiddleware` takes that to the service like any other edit.
extension Watchlist {
    /// Takes back only the step's own films, so marks that a refresh has brought since then stay.
    static let undoReducer = Reducer<Watchlist>.undo(\.wanted, status: \.history) { from, to, current in
        current.apply(from.changes(to: to))
    }

    /// Only the user's edits are steps. A refresh is not, nor is the rollback of a failed save.
    static func undoMiddleware() -> UndoMiddleware<Watchlist, Library> {
        UndoMiddleware(\.wanted, ignoring: { !($0 is WatchAction) })
    }
}
