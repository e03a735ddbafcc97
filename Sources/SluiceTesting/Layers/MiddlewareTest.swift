import Sluice

/// One middleware under test, with no reducer: what it passes on, sends and runs, against a state that the test sets.
///
/// ```swift
/// let test = MiddlewareTest(Searcher(api), state: Search())
/// test.dispatch(SearchEvent.didType("up"))
/// test.expect(passedOn: [SearchEvent.didType("up")], triggered: [SearchAction.setQuery("up")], ran: ["search"])
/// ```
///
/// Its effects run on virtual time. As in a store, what it sends comes back through it.
///
/// The middleware runs in an instance of a scope, so the addresses that it sees are one step below the root.
public final class MiddlewareTest<State> {
    /// What the middleware has done.
    public struct Output {
        /// What it passed to `next` for the messages that the test sent.
        public var passedOn: [any Sendable] = []
        /// The actions that it and its effects sent, broadcasts included.
        public var triggered: [any ActionProtocol] = []
        /// The events that it and its effects sent.
        public var dispatched: [any EventProtocol] = []
        /// The effects that it ran.
        public var ran: [ActionStream] = []
    }

    /// What the middleware has done since the last call to `expect`.
    public var output: Output { collector.output }

    private let harness: Harness<State>
    private let collector = OutputCollector<State>()
    private let reporter = Reporter()
    // The middleware lives in an instance, so it does not see the root's action that sets the state.
    private let scope = Scope<State, State, PropertyID>(\.self)

    /// Starts a middleware, and lets its effects run until they end or have to wait.
    public init(
        _ middleware: some Middleware<State>, state: State, clock: TestClock = TestClock(),
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        let feature = Feature<State> { [scope, collector] in
            Pipeline(scope) {
                middleware
                collector
            }
            Reducer { (state, action: SetState<State>) in state = action.state }
        }
        harness = Harness(forOneLayer: state, feature, clock: clock, at: SourceLine(fileID, filePath, line))
        harness.settle()
    }

    /// The state that the middleware reads. Only the test changes it, and subscribers are told when it does.
    public var state: State {
        get { harness.context.state }
        set {
            harness.context.trigger(SetState(state: newValue))
            harness.settle()
        }
    }

    /// Sends an event to the middleware, and lets its effects run until they end or have to wait.
    public func dispatch(
        _ event: any EventProtocol, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        send(at: SourceLine(fileID, filePath, line)) { $0.dispatch(event, fileID: fileID, line: line) }
    }

    /// Sends an action to the middleware, and lets its effects run until they end or have to wait.
    public func trigger(
        _ action: any ActionProtocol, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        send(at: SourceLine(fileID, filePath, line)) { $0.trigger(action, fileID: fileID, line: line) }
    }

    /// Lets virtual time pass.
    public func advance(
        by duration: Duration, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        harness.history.line = SourceLine(fileID, filePath, line)
        harness.advance(by: duration)
    }

    /// Waits until a condition holds, for middleware that waits for the main actor, a `Task` or real I/O.
    public nonisolated(nonsending) func wait(
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        until condition: () -> Bool
    ) async {
        await harness.waitOrFail(until: condition, at: SourceLine(fileID, filePath, line))
    }

    /// Checks all of the ``output``, and clears it. A list that is left out must be empty.
    ///
    /// `ran` has the id of each effect, and nil for one that has none.
    public func expect(
        passedOn: [any Sendable] = [], triggered: [any ActionProtocol] = [],
        dispatched: [any EventProtocol] = [],
        ran: [AnyHashable?] = [], fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        harness.settle()
        let effects = Text.comparison(expected: ran, actual: output.ran.map(\.id), by: ==) { id in
            id.map { Text.value($0.base) } ?? "nil (an effect with no id)"
        }
        let differences = [
            Text.section("passedOn:", Text.comparison(expected: passedOn, actual: output.passedOn)),
            Text.section("triggered:", Text.comparison(expected: triggered, actual: output.triggered)),
            Text.section("dispatched:", Text.comparison(expected: dispatched, actual: output.dispatched)),
            Text.section("ran:", effects),
        ].flatMap { $0 }
        collector.output = Output()
        if differences.isEmpty { return }
        let text = Text.lines(
            Text.section("The middleware did not do what was expected (- expected, + actual):", differences),
            ["A list that is left out must be empty. Correct the lists, or the middleware."])
        reporter.fail(text, at: SourceLine(fileID, filePath, line))
    }

    private func send(at line: SourceLine, _ send: (MiddlewareContext<State>) -> Void) {
        harness.history.line = line
        collector.isNextFromTest = true
        send(harness.context.child(scope))
        harness.settle()
    }
}

/// The state need not be `Sendable`: the action is reduced within the call that makes it, on the same thread.
private struct SetState<State>: ActionProtocol, @unchecked Sendable {
    let state: State
}

/// Follows the middleware under test in the pipeline, and collects its output.
private final class OutputCollector<State>: EventMiddleware, ActionMiddleware, MonitoringMiddleware {
    var output = MiddlewareTest<State>.Output()
    var isNextFromTest = false
    private var isFromTest = false

    func willHandle(_ record: MessageRecord, context: MiddlewareContext<State>) {
        isFromTest = exchange(&isNextFromTest, with: false)
        if isFromTest { return }
        switch (record.kind, record.message) {
        case (.event, let event as any EventProtocol): output.dispatched.append(event)
        case (.action, let action as any ActionProtocol): output.triggered.append(action)
        default: break
        }
    }

    func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        output.ran.append(effect.stream)
    }

    func handle(event: any EventProtocol, context: MiddlewareContext<State>, next: NextEvent) {
        if isFromTest { output.passedOn.append(event) }
    }

    func handle(action: any ActionProtocol, context: MiddlewareContext<State>, next: NextAction) {
        if isFromTest { output.passedOn.append(action) }
        next(action)
    }
}
