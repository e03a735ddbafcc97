import Sluice

/// What a ``TestStore`` has done and its test has yet to account for.
final class Ledger<State> {
    struct Reduction {
        let action: MessageRecord
        let before: State
        let after: State
        /// The step of the test during which it happened.
        let line: SourceLine

        var changes: [String] { Text.diff(from: before, to: after) }
    }

    var reductions: ArraySlice<Reduction> = []
    var issues: [(issue: StoreIssue, line: SourceLine)] = []
    private var state: State

    init(_ state: State) { self.state = state }

    func add(_ action: MessageRecord, after: State, at line: SourceLine) {
        reductions.append(Reduction(action: action, before: state, after: after, line: line))
        state = after
    }
}

/// How much a test of a ``TestStore`` must account for.
public enum Strictness: Sendable {
    /// Every action in order, every change to the state, and the end of every effect.
    case strict
    /// Only what the test mentions. An expectation skips the actions before its own, and checks only the properties
    /// that its closure sets. A `StoreIssue` still fails the test.
    case relaxed
}
