import Sluice

/// The wording of a test store's failures. Each says what happened, what led to it, and what to do.
extension TestStore {
    func reportWrongState(after arrival: Arrival, _ expected: State, at line: SourceLine) {
        let heading = "The state after \(arrival.text) is not as expected (expected → actual):"
        let text = Text.lines(
            Text.section(heading, Text.diff(from: expected, to: arrival.after)),
            causes(of: arrival.record.cause),
            ["Make these changes in the closure, or correct the reducer."])
        reporter.fail(text, at: line)
    }

    func reportStateIsClass(at line: SourceLine) {
        let text = """
            \(MessageName(type: State.self)) is a class, so the state before an action cannot be kept and compared.
            Make the state a struct, or read it and check its properties yourself.
            """
        reporter.fail(text, at: line)
    }

    func reportMismatch(of expectation: Expectation, with other: Arrival, at line: SourceLine) {
        let isSameCase = MessageName(of: expectation.message) == MessageName(of: other.message)
        let diff = isSameCase ? Text.diff(from: expectation.message, to: other.message as Any) : []
        let advice =
            if !expectation.isMessage(other.message) {
                other.issue == nil
                    ? "Expect the actions in the order they were reduced, or correct what sends this one."
                    : "Call \(other.call) for it first, or correct what sends it."
            } else if !expectation.isSender(other.record.address) {
                "Name its sender with from:, or correct where it is sent."
            } else if other.isUpward {
                "Nothing in the feature took it. If it is for a parent, call \(other.call); if not, handle its type."
            } else {
                "Call \(other.call) for it, or correct how it is sent and what takes it."
            }
        let next = other.record.kind == .event ? "next event sent upwards" : "next action"
        let text = Text.lines(
            ["Expected \(expectation.text), but the \(next) was \(other.text)."],
            Text.section("Difference (expected → actual):", diff), causes(of: other.record.cause), [advice])
        reporter.fail(text, at: line)
    }

    func reportAbsence(of expectation: Expectation, at line: SourceLine) {
        let (absence, heading) =
            expectation.kind == .upwardEvent
            ? ("no such event has been sent upwards", "Not yet expected:")
            : ("no such action has been reduced", "Reduced instead:")
        let text = Text.lines(
            ["Expected \(expectation.text), but \(absence)."],
            Text.section(heading, Text.abridged(unchecked.arrivals.map(\.text), to: 20)),
            Text.section("Running:", harness.runningEffectsText),
            [harness.nextStepAdvice])
        reporter.fail(text, at: line)
    }

    func reportAbsence(of instance: InstancePath<State>, at line: SourceLine) {
        let text = """
            There is no instance at \(Text.address(address(of: instance))), so nothing was sent.
            Put it in the initial state, or first send what adds it.
            """
        reporter.fail(text, at: line)
    }

    /// Reports the issues, and in a strict test the messages, that the test has passed over.
    func reportUnchecked() {
        reportIssues()
        let arrivals = strictness == .strict ? unchecked.arrivals.filter { !$0.needsNoExpecting } : []
        guard let first = arrivals.first else { return }
        let count = arrivals.count
        let lines = arrivals.prefix(20).flatMap {
            [$0.text + ($0.isUpward ? ", which nothing took" : "")] + $0.changes.map { "    " + $0 }
        }
        let noun = arrivals.contains { $0.record.kind == .event } ? "message" : "action"
        let calls = Set(arrivals.map(\.call)).sorted().joined(separator: " or ")
        let text = Text.lines(
            Text.section(
                "This step led to \(Text.count(count, noun)) that the test did not expect:",
                lines + (count > 20 ? ["… and \(count - 20) more"] : [])),
            causes(of: first.record.cause, heading: count == 1 ? "Caused by:" : "The first was caused by:"),
            ["Call \(calls) for each before the next step, or set strictness to .relaxed."])
        unchecked.arrivals = []
        reporter.fail(text, at: first.line)
    }

    func reportIssues() {
        for (issue, line) in unchecked.issues {
            let advice =
                "If the test means to provoke this, call expectIssue(.\(issue.kind)) before the next step."
            reporter.fail(Text.lines(harness.history.explanation(of: issue), [advice]), at: line)
        }
        unchecked.issues = []
    }

    func reportRunningEffects() {
        let effects = harness.runningEffects.filter { !$0.isHousekeeping }
        guard let first = effects.first else { return }
        let text = Text.lines(
            Text.section(
                "The test ended with \(Text.count(effects.count, "effect")) still running:",
                harness.runningEffectsText),
            [
                harness.nextStepAdvice,
                "For an effect that never ends, call finish(allowingRunningEffects: true).",
            ])
        reporter.fail(text, at: harness.history.entry(first.id)?.line ?? creationLine)
    }

    private func causes(of cause: Cause, heading: String = "Caused by:") -> [String] {
        Text.section(heading, harness.history.chain(to: cause.id))
    }
}
