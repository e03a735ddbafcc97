import Sluice

extension Harness {
    /// A harness for one layer alone, where nothing is there to take what that layer sends.
    convenience init(
        alone state: State, _ reducer: Reducer<State>, _ middleware: Pipeline<State>, clock: TestClock,
        reporter: Reporter, at line: SourceLine
    ) {
        self.init(
            state, reducer, middleware, clock: clock, at: line,
            onIssue: { issue, journal in
                if issue.kind == .untakenMessage || issue.kind == .untakenError { return }
                reporter.fail(Text.lines(Text.issue(issue, in: journal)), at: journal.line)
            }, onFailure: reporter.fail)
    }
}
