import Sluice

/// Undo and redo for one part of the state. One step is one event, with all the actions that it caused.
///
/// ```swift
/// let reducer = Reducer<Editor>.all { editing; Reducer.undo(\.document, status: \.history) }
/// let pipeline = Pipeline<Editor> { EditingMiddleware(); UndoMiddleware(\.document) }
///
/// store.dispatch(UndoEvent.undo)
/// store.history.canRedo
/// ```
///
/// A change that no event caused is not a step. Nor is a reply that lands after its step was undone: it is reduced as
/// usual, and the redo stack stays. An instance has one history; for two, give each a `Scope`.
public final class UndoMiddleware<State, Part: Equatable & Sendable>: EventMiddleware, MonitoringMiddleware {
    private typealias Action = UndoAction<State, Part>

    private let part: KeyPath<State, Part>
    private let isIgnored: (any ActionProtocol) -> Bool
    private let coalescingKey: (any ActionProtocol) -> AnyHashable?
    private var history: UndoHistory<Part>
    private var home = InstanceAddress.root
    private var subscription: StateSubscription?
    /// The action whose result subscribers are being told. It is nil for one that a parent's instance sent.
    private var reduced: MessageRecord?
    /// How many of its actions are still in the queue. Any more from its own instance are another history's.
    private var queuedActions = 0
    private var hasReportedRival = false

    /// Creates the middleware. The store's reducer needs `Reducer.undo`, with the same key path.
    ///
    /// - Parameters:
    ///   - part: The part of the state to undo.
    ///   - maxSteps: How many steps are kept. The oldest goes first.
    ///   - isIgnored: Whether an action's change is not the user's. It adds no step, and the redo stack stays.
    ///   - coalescingKey: A key, such as the field being typed in, for actions that join the step before them if that
    ///     had the same key. Return nil for all others.
    ///   - pause: The time without such an action, on the store's clock, after which the next begins a new step.
    public init(
        _ part: KeyPath<State, Part>, maxSteps: Int = 100,
        ignoring isIgnored: @escaping (any ActionProtocol) -> Bool = { _ in false },
        coalescing coalescingKey: @escaping (any ActionProtocol) -> AnyHashable? = { _ in nil },
        pause: Duration = .seconds(1)
    ) {
        self.part = part
        self.isIgnored = isIgnored
        self.coalescingKey = coalescingKey
        history = UndoHistory(maxSteps: maxSteps, pause: pause)
    }

    /// Returns a copy with an empty history.
    public func forNewInstance() -> UndoMiddleware {
        UndoMiddleware(
            part, maxSteps: history.maxSteps, ignoring: isIgnored, coalescing: coalescingKey,
            pause: history.pause)
    }

    /// Begins to watch the part.
    public func start(context: MiddlewareContext<State>) {
        home = context.senderAddress
        var last: Part?
        subscription = context.subscribe(to: part) { [self] value in
            if let last, !isUnchangedCopy(last, value) { note(UndoChange(from: last, to: value), context) }
            last = value
        }
    }

    /// Carries out a command from its own instance, and passes on one from beneath.
    public func handle(event: UndoEvent, context: MiddlewareContext<State>, next: NextEvent) {
        guard context.senderAddress == home else { return next(event) }
        // What the app does because of an undo, such as saving it, would otherwise be a new step and end redo.
        if let cause = context.cause { history.mute([cause.root]) }
        switch event {
        case .undo:
            if let changes = history.undo() { send(.undo(changes, status: history.status), context) }
        case .redo:
            if let changes = history.redo() { send(.redo(changes, status: history.status), context) }
        case .clear:
            updateHistory(context) { $0.clear() }
        }
    }

    /// Reports a second history in its instance. Only one gets the commands, and both reducers may take the steps.
    public func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        guard message.cause.messageType is any AnyUndoAction.Type, message.address == home else { return }
        if queuedActions > 0, message.cause.messageType == Action.self {
            queuedActions -= 1
        } else if !exchange(&hasReportedRival, with: true) {
            context.reportIssue("There is more than one UndoMiddleware in \(home). Give each a Scope.")
        }
    }

    /// Notes which action the next change comes from.
    public func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        reduced = action
    }

    /// Reports a command from an instance that has no history.
    public func didHandle(
        _ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>
    ) {
        reduced = nil
        guard message.cause.messageType == UndoEvent.self, outcome != .stopped else { return }
        context.reportIssue(
            """
            An UndoEvent came from \(message.address), which has no UndoMiddleware. \
            Send it from \(home), or have the middleware there dispatch it.
            """)
    }

    private func note(_ change: UndoChange<Part>, _ context: MiddlewareContext<State>) {
        if Loading.isUnderWay {
            // Undoing an edit made during the load would bring back the initial value, and save it over the file.
            return updateHistory(context) { $0.clear() }
        }
        guard let reduced, let action = reduced.message as? any ActionProtocol else { return }
        guard reduced.cause.event != nil, !(action is Action), !isIgnored(action) else { return }
        let stroke = coalescingKey(action).map { UndoHistory<Part>.Stroke(key: $0, time: context.clock.now) }
        updateHistory(context) { $0.record(change, in: reduced.cause.root, stroke: stroke) }
    }

    private func updateHistory(
        _ context: MiddlewareContext<State>, _ update: (inout UndoHistory<Part>) -> Void
    ) {
        let before = history.status
        update(&history)
        if history.status != before { send(.setStatus(history.status), context) }
    }

    private func send(_ action: Action, _ context: MiddlewareContext<State>) {
        queuedActions += 1
        context.trigger(action)
    }
}
