import Sluice

/// Watches one part of one instance, records its changes in the history, and carries out commands.
final class UndoLine<State, Part: Equatable & Sendable>: EventMiddleware, MonitoringMiddleware {
    /// The arguments of `Feature.undo`.
    struct Settings {
        let part: WritableKeyPath<State, Part> & Sendable
        let status: (WritableKeyPath<State, UndoStatus> & Sendable)?
        let maxSteps: Int
        let isIgnored: (any ActionProtocol) -> Bool
        let coalescingKey: (any ActionProtocol) -> AnyHashable?
        let pause: Duration
        let apply: (@Sendable (Part, Part, inout Part) -> Void)?
    }

    private typealias Action = UndoAction<State, Part>

    private let settings: Settings
    private let mark: LineMark
    private var shared = SharedHistory()
    /// The action whose result subscribers are being told. It is nil for one that a parent's instance sent.
    private var reduced: MessageRecord?

    init(_ settings: Settings, mark: LineMark) {
        self.settings = settings
        self.mark = mark
    }

    func start(context: MiddlewareContext<State>) {
        context.allowUntaken(UndoConflict.self)
        shared = .ofInstance(startingWith: context)
        shared.history.maxSteps = max(shared.history.maxSteps, settings.maxSteps)
        shared.senders.append { [weak self] in self?.send($0, $1, status: $2, context) }
        var last = context.state[keyPath: settings.part]
        context.follow { [self] state in
            let old = exchange(&last, with: state[keyPath: settings.part])
            guard ValueComparison.hasChanged(from: old, to: last) else { return }
            note(UndoHistory.Change(line: mark, from: old, to: last), context)
        }
    }

    func handle(event: UndoEvent, context: MiddlewareContext<State>, next: NextEvent) {
        // What the app does because of an undo, such as saving it, would otherwise be a new step and end redo.
        if let cause = context.cause { shared.history.ignore([cause.root]) }
        switch event {
        case .undo:
            if let changes = shared.history.undo() { shared.send(event, changes) }
        case .redo:
            if let changes = shared.history.redo() { shared.send(event, changes) }
        case .clear:
            updateHistory(context) { $0.clear() }
        }
    }

    func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) { reduced = action }

    func didHandle(_ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>) {
        reduced = nil
    }

    private func note(_ change: UndoHistory.Change, _ context: MiddlewareContext<State>) {
        // Undoing an edit that replaced a saved value would bring back the initial value instead.
        if LoadInProgress.isCurrent { return updateHistory(context) { $0.clear() } }
        guard let reduced, let action = reduced.message as? any ActionProtocol else { return }
        if let own = action as? Action, own.mark === mark {
            if own.kind == .undo { shared.history.didUndo(change) }
            if own.kind == .redo { shared.history.didRedo(change) }
        } else if reduced.cause.event != nil, !(action is Action), !settings.isIgnored(action) {
            let coalescing = settings.coalescingKey(action).map {
                UndoHistory.Coalescing(key: $0, time: context.clock.now, pause: settings.pause)
            }
            updateHistory(context) { $0.record(change, in: reduced.cause.root, coalescing: coalescing) }
        }
    }

    private func updateHistory(_ context: MiddlewareContext<State>, _ update: (inout UndoHistory) -> Void) {
        let before = shared.history.status
        update(&shared.history)
        // A reducer that resets the state resets the status in it too.
        let shown = settings.status.map { context.state[keyPath: $0] } ?? before
        if shared.history.status != before || shared.history.status != shown { shared.send() }
    }

    private func send(
        _ command: UndoEvent?, _ all: [UndoHistory.Change], status: UndoStatus,
        _ context: MiddlewareContext<State>
    ) {
        let changes = all.filter { $0.line === mark }.map {
            UndoChange(from: $0.from as! Part, to: $0.to as! Part)
        }
        let kind: Action.Kind = changes.isEmpty ? .setStatus : command == .undo ? .undo : .redo
        let action = Action(kind, mark: mark, changes: changes, status: status)
        var value = context.state[keyPath: settings.part]
        let hasConflict = settings.apply == nil && action.merge(into: &value)
        context.trigger(action)
        if hasConflict { context.trigger(UndoConflict(part: mark.partName)) }
    }
}
