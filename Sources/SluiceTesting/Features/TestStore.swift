import Sluice

/// A whole feature under test: the production store, on virtual time.
///
/// ```swift
/// let store = TestStore(initialState: Search(), feature: search)
/// store.dispatch(SearchEvent.didType("up"))
/// store.expect(SearchAction.setQuery("up")) { $0.query = "up" }
/// store.advance(by: .milliseconds(300))
/// store.expect(SearchAction.found(["Up"])) { $0.results = ["Up"] }
/// ```
///
/// Each step returns when the store has settled: every effect has run until it ended or had to wait. By default the
/// test fails unless it accounts for every action before its next step, and for every effect by its end.
///
/// Values without `==` are compared property by property. A `Secret` is compared but never printed. Closures always
/// count as equal, and a change made in place to an object cannot be seen.
///
/// These run outside the steps, and must be waited for: `Task { }`, `Task.yield()`, dispatch queues, real clocks and
/// I/O, the main actor in a test that is not on it, and main-actor code that goes on after a call to another actor.
/// Virtual time stands still meanwhile. If such work sleeps on the test's clock, `await store.wait { clock.sleeperCount
/// == 1 }` before you advance.
///
/// If an `XCTestCase` keeps the store in a property, call `finish()` in `tearDown`.
public final class TestStore<State>: StoreProtocol {
    typealias Arrival = UncheckedResults<State>.Arrival

    /// How much the test must account for. It can change from one step to the next.
    public var strictness: Strictness

    let harness: Harness<State>
    let unchecked: UncheckedResults<State>
    let reporter = Reporter()
    let creationLine: SourceLine

    /// Creates a store, starts its middleware and lets it settle.
    public init(
        initialState: State, feature: Feature<State>,
        clock: TestClock = TestClock(), strictness: Strictness = .strict,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        self.strictness = strictness
        creationLine = SourceLine(fileID, filePath, line)
        let history = StoreHistory(clock: clock, line: creationLine)
        unchecked = UncheckedResults(initialState, history: history)
        harness = Harness(
            initialState, feature, history: history, onReduce: unchecked.add, onIssue: unchecked.add,
            onFailure: reporter.fail)
        harness.settle()
    }

    deinit { finish() }

    // MARK: Reading

    /// The state as it is now, after actions that the test has yet to expect too.
    public var state: State { harness.context.state }

    /// The store's clock.
    public var clock: TestClock { harness.clock }

    /// A context at the root of the store: for its inbox, for `allowUntaken`, or to run a stream.
    public var context: MiddlewareContext<State> { harness.context }

    /// The store as a view holds it, with its children, bindings and observation.
    ///
    /// What it dispatches is reduced at once, and the effects of that begin with the test's next call.
    public var viewStore: ChildStore<State> { harness.viewStore }

    /// Whether any effect has yet to end.
    public var hasRunningEffects: Bool { !harness.runningEffects.isEmpty }

    /// Every message and effect so far with its virtual time, one to a line. Its wording may change between releases.
    public var trace: String { Text.lines(StoreHistory.lines(harness.history.entries)) }

    /// Calls `observer` now, and after every reduced action.
    public func subscribe(_ observer: @escaping (State) -> Void) -> StateSubscription {
        context.subscribe(observer)
    }

    // MARK: Steps

    /// Sends an event, to the store or to one instance, and lets the store settle.
    public func dispatch(
        _ event: any EventProtocol, to instance: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        send(event, to: instance, at: SourceLine(fileID, filePath, line))
    }

    /// Sends an event for a view model that was given this store, and lets the store settle.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) {
        send(to: .root, at: creationLine.moved(to: site)) { $0.dispatch(event, from: site) }
    }

    /// Sends an action, lets the store settle, and checks what that action did to the whole state.
    public func trigger(
        _ action: any ActionProtocol, from instance: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) {
        let line = SourceLine(fileID, filePath, line)
        sendAction(from: instance, at: line, changes: changes) { $0.trigger(action, from: line.site) }
    }

    /// Lets virtual time pass. Each timer fires at its own moment, and the store settles after each.
    public func advance(
        by duration: Duration, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        if beginStep(at: SourceLine(fileID, filePath, line)) { harness.advance(by: duration) }
    }

    /// Fails the test for whatever is unaccounted for, and releases the store, which cancels its effects.
    ///
    /// Releasing the test store does the same. Call this to allow effects that never end, or when something else
    /// keeps the test store beyond the end of the test.
    public func finish(allowingRunningEffects: Bool = false) {
        guard harness.store != nil else { return }
        harness.settle()
        reportUnchecked()
        if strictness == .strict && !allowingRunningEffects { reportRunningEffects() }
        harness.end()
        reportIssues()
    }

    func address(of instance: InstancePath<State>) -> InstanceAddress { context.address(of: instance.steps) }

    func expectation(_ kind: Expectation.Kind, _ message: Any, from sender: InstancePath<State>)
        -> Expectation
    {
        Expectation(kind: kind, message: message, sender: address(of: sender))
    }

    /// Returns the number of the event, if the store has handled it.
    @discardableResult
    func send(_ event: any EventProtocol, to instance: InstancePath<State>, at line: SourceLine) -> Cause.ID?
    {
        send(to: instance, at: line) { $0.dispatch(event, from: line.site) }?.cause.id
    }

    /// Has `body` send one action, and checks what that did to the state.
    func sendAction(
        from instance: InstancePath<State>, at line: SourceLine, changes: (inout State) -> Void,
        _ body: (any InstanceContext) -> Void
    ) {
        var before = state
        let record = send(to: instance, at: line) { context in
            before = state
            body(context)
        }
        guard let record else { return }
        // Middleware may have dropped the action, or passed on several in its place.
        let own = unchecked.arrivals.prefix { $0.record.cause.id == record.cause.id }
        unchecked.arrivals = own.filter(\.isUpward) + unchecked.arrivals.dropFirst(own.count)
        let whole = Arrival(
            message: record.message, record: record, before: before, after: own.last?.after ?? before,
            line: line)
        checkState(after: whole, changes, at: line)
    }

    /// Has `body` send one message, and returns that message if the store has handled it.
    @discardableResult
    func send(to instance: InstancePath<State>, at line: SourceLine, _ body: (any InstanceContext) -> Void)
        -> MessageRecord?
    {
        // What a subscriber sends belongs to the step that is under way.
        if !harness.history.isHandling {
            guard beginStep(at: line) else { return nil }
            // In a relaxed test, an old action must not meet an expectation about this step.
            unchecked.arrivals = []
        }
        guard let context = instance.context(context) else {
            reportAbsence(of: instance, at: line)
            return nil
        }
        let messages = harness.history.messages { body(context) }
        harness.settle()
        return messages.first
    }

    /// Reports what the last step left unchecked. If the store has finished, fails the test and returns false.
    func beginStep(at line: SourceLine) -> Bool {
        guard harness.store != nil else {
            reporter.fail(
                "The test store has finished. Move this step before the call to finish().", at: line)
            return false
        }
        harness.settle()
        reportUnchecked()
        harness.history.line = line
        return true
    }
}
