import Sluice

extension Harness {
    /// A harness that tests one layer. The other layers are missing, so a message that nothing takes is not a failure.
    convenience init(
        forOneLayer state: State, _ feature: Feature<State>, clock: TestClock, at line: SourceLine
    ) {
        let history = StoreHistory(clock: clock, line: line)
        let reporter = Reporter()
        self.init(
            state, feature, history: history,
            onIssue: { issue in
                if [.untakenMessage, .untakenError, .nothingToDismiss].contains(issue.kind) { return }
                reporter.fail(Text.lines(history.explanation(of: issue)), at: history.line)
            }, onFailure: reporter.fail)
    }
}
