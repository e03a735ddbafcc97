import Sluice
import SluicePlugins

extension TestStore {
    /// Checks that the next action to reach the reducers was this one, and what it did to the state.
    ///
    /// Neither actions nor the state need be `Equatable`.
    ///
    /// - Parameters:
    ///   - action: The action, as the last middleware passed it on.
    ///   - sender: The instance that it came from.
    ///   - fileID: The caller's file.
    ///   - filePath: The caller's path.
    ///   - line: The caller's line.
    ///   - changes: Turns the whole state before the action into the state expected after it.
    public func expect(
        _ action: any ActionProtocol, from sender: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) {
        check(expectation(.action, action, from: sender), changes, at: SourceLine(fileID, filePath, line))
    }

    /// Checks the type of the next action and what it did to the state, and returns the action for a closer look.
    @discardableResult
    public func expect<Action: ActionProtocol>(
        _ type: Action.Type, from sender: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) -> Action? {
        let line = SourceLine(fileID, filePath, line)
        return check(expectation(.action, type, from: sender), changes, at: line) as? Action
    }

    /// Checks that the last step made the store report an issue of this kind, and returns it.
    ///
    /// An issue that is not expected fails the test.
    @discardableResult
    public func expectIssue(
        _ kind: StoreIssue.Kind, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) -> StoreIssue? {
        harness.settle()
        guard let index = unchecked.issues.firstIndex(where: { $0.issue.kind == kind }) else {
            if let index = unchecked.arrivals.firstIndex(where: { $0.issue?.kind == kind }) {
                return unchecked.arrivals.remove(at: index).issue
            }
            let text = "Expected an issue of the kind \(kind), but the store reported none in the last step."
            reporter.fail(text, at: SourceLine(fileID, filePath, line))
            return nil
        }
        return unchecked.issues.remove(at: index).issue
    }

    /// Checks the message that comes next, and what it did to the state. Returns it if it was the right one.
    @discardableResult
    func check(_ expectation: Expectation, _ changes: (inout State) -> Void, at line: SourceLine) -> Any? {
        guard let arrival = take(expectation, at: line) else { return nil }
        checkState(after: arrival, changes, at: line)
        return arrival.message
    }

    /// Removes and returns the unchecked arrival that meets `expectation`, or fails the test.
    @discardableResult
    func take(_ expectation: Expectation, at line: SourceLine) -> Arrival? {
        harness.settle()
        unchecked.arrivals = unchecked.arrivals.drop {
            $0.needsNoExpecting && !unchecked.meets($0, expectation, in: context)
        }
        let waiting = unchecked.arrivals
        let candidates = strictness == .strict ? waiting.prefix(1) : waiting
        if let index = candidates.firstIndex(where: { unchecked.meets($0, expectation, in: context) }) {
            unchecked.arrivals = waiting[(index + 1)...]
            return waiting[index]
        }
        if strictness == .strict, let other = unchecked.arrivals.popFirst() {
            reportMismatch(of: expectation, with: other, at: line)
        } else {
            reportAbsence(of: expectation, at: line)
        }
        return nil
    }

    func checkState(after arrival: Arrival, _ changes: (inout State) -> Void, at line: SourceLine) {
        // The closure would change the store's own state, which would then always be as expected.
        if State.self is AnyClass { return reportStateIsClass(at: line) }
        var expected = strictness == .strict ? arrival.before : arrival.after
        changes(&expected)
        if ValueDiff.differs(expected, arrival.after) { reportWrongState(after: arrival, expected, at: line) }
    }
}
