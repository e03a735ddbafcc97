import Sluice
import SluicePlugins

package enum UndoOutcomeAction: ActionProtocol, Equatable, Codable {
    case changedNothing
}

/// Squares the history, which holds what the user asked for, with what the service made of it.
///
/// An undo or a redo whose save fails is put back, so that the same key tries again. One that finds nothing left to
/// change says so.
final class UndoOutcomeMiddleware: ActionMiddleware {
    private typealias Step = UndoAction<Watchlist, Library>

    /// The last undo or redo, unless there has been an edit since.
    private var latest: Step?
    private var isPuttingBack = false

    func handle(action: any ActionProtocol, context: MiddlewareContext<Watchlist>, next: NextAction) {
        let before = context.state
        next(action)
        switch action {
        case is WatchAction:
            latest = nil
        case let step as Step where step.kind != .setStatus:
            if exchange(&isPuttingBack, with: false) { return }
            let changedNothing = context.state.wanted == before.wanted
            if changedNothing { context.trigger(UndoOutcomeAction.changedNothing) }
            latest = changedNothing ? nil : step
        case SaveAction.rollBack:
            // Only if none of it is left, or putting it back would itself change a mark.
            guard let step = latest, Self.isAllGone(step, from: context.state) else { return }
            (latest, isPuttingBack) = (nil, true)
            context.dispatch(step.kind == .undo ? UndoEvent.redo : .undo)
        default:
            break
        }
    }

    private static func isAllGone(_ step: Step, from watchlist: Watchlist) -> Bool {
        step.changes.flatMap { $0.from.changes(to: $0.to) }.allSatisfy { watchlist.wantsWatched($0) != $1 }
    }
}
