import Sluice

/// One stream or producer under test: what it sends, and when.
///
/// ```swift
/// StreamTest(ActionStream.just(Action.ring).delay(.seconds(5)))
///     .expect([(.seconds(5), Action.ring)])
/// ```
///
/// An error that the stream does not catch arrives as a `SideEffectError` with no original event.
public final class StreamTest {
    /// An action or an event, with the virtual time from the start of the run to when it was sent.
    public typealias Timed = (time: Duration, message: any Sendable)

    private let harness: Harness<Void>
    private let handle: EffectHandle
    private let reporter = Reporter()
    private var checkedCount = 0

    /// Runs a stream until it ends or has to wait.
    ///
    /// To give it dependencies or shared state, write `StreamTest(stream) { $0.with(api, .mock) }`.
    public init(
        _ stream: ActionStream, clock: TestClock = TestClock(), fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line,
        providing: (Pipeline<Void>) -> Pipeline<Void> = { $0 }
    ) {
        let provided = providing(.empty)
        harness = Harness(
            forOneLayer: (), Feature { provided }, clock: clock, at: SourceLine(fileID, filePath, line))
        handle = harness.context.run(stream, fileID: fileID, line: line)
        harness.settle()
    }

    /// Runs the stream that a producer makes. `state` is evaluated each time that the producer asks for the state.
    public convenience init<State>(
        _ producer: some SideEffectProducer<State>, state: @autoclosure @escaping () -> State,
        clock: TestClock = TestClock(), fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line, providing: (Pipeline<Void>) -> Pipeline<Void> = { $0 }
    ) {
        // Bodies run on the test's own thread, inside its calls.
        nonisolated(unsafe) let state = state
        let stream = producer.execute(getState: GetState { state() })
        self.init(stream, clock: clock, fileID: fileID, filePath: filePath, line: line, providing: providing)
    }

    /// Everything that the stream has sent so far.
    public var sent: [Timed] {
        harness.history.entries.compactMap { entry in entry.message.map { (entry.time, $0.message) } }
    }

    /// Whether the run has yet to end.
    public var isRunning: Bool { handle.isRunning }

    /// Cancels the run, and lets its body notice.
    public func cancel() {
        handle.cancel()
        harness.settle()
    }

    /// Lets virtual time pass, and checks what the stream has sent since the last check.
    ///
    /// With no `duration` it runs to the end of the stream, and fails if that does not come within a virtual hour.
    public func expect(
        _ expected: [Timed], over duration: Duration? = nil, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        let line = SourceLine(fileID, filePath, line)
        harness.history.line = line
        if let duration {
            harness.advance(by: duration)
        } else {
            harness.advance(atMost: .seconds(3_600)) { isRunning }
        }
        let actual = Array(sent.dropFirst(checkedCount))
        checkedCount += actual.count
        if duration == nil && isRunning { return reporter.fail(unfinishedText, at: line) }
        let comparison = Text.comparison(
            expected: expected, actual: actual, by: { $0.time == $1.time && areSame($0.message, $1.message) },
            describe: { "\(Text.time($0.time))  \(Text.value($0.message))" })
        if comparison.isEmpty { return }
        let heading = "The stream did not send what was expected (- expected, + actual):"
        let advice = "Times count from the start of the run. Correct the list, or the stream."
        reporter.fail(
            Text.lines(Text.section(heading, Text.abridged(comparison, to: 60)), [advice]), at: line)
    }

    /// Waits until a condition holds, for a stream that waits for the main actor, a `Task` or real I/O.
    public nonisolated(nonsending) func wait(
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        until condition: () -> Bool
    ) async {
        await harness.waitOrFail(until: condition, at: SourceLine(fileID, filePath, line))
    }

    private var unfinishedText: String {
        guard harness.clock.nextDeadline == nil else {
            return """
                The stream had not ended after an hour of virtual time.
                To check part of a long stream, say how much with over:.
                """
        }
        return """
            The stream has not ended, and no timer is pending.
            If it never ends, pass over:. If it waits for the main actor, a Task or real I/O, \
            first await wait(until:). If it sleeps on a TestClock, give the test that clock.
            """
    }
}
