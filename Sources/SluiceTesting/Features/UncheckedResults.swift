import Sluice

/// The messages and issues of a ``TestStore`` that its test has not checked yet.
final class UncheckedResults<State> {
    /// An action that reached the reducers, or an event that a feature sent upwards.
    struct Arrival {
        /// For an event that middleware replaced, this is not the message of `record`.
        let message: any Sendable
        let record: MessageRecord
        let before: State
        let after: State
        /// The step of the test during which it happened.
        let line: SourceLine
        /// What the store reported, if the message is for an ancestor that the test does not have.
        var issue: StoreIssue?

        var changes: [String] { Text.diff(from: before, to: after) }
        var isUpward: Bool { issue?.kind == .untakenMessage }
        var needsNoExpecting: Bool {
            message is any Housekeeping && (!record.delivery.isBroadcast || changes.isEmpty)
        }
        var text: String {
            Text.message(Text.value(message), from: record.address, isBroadcast: record.delivery.isBroadcast)
        }

        /// The call that accounts for it.
        var call: String {
            if record.kind == .event { return "expect(event:)" }
            if message is DismissalAction { return "expectDismissal()" }
            return isUpward ? "expect(upwardAction:)" : "expect(_:changes:)"
        }
    }

    var arrivals: ArraySlice<Arrival> = []
    var issues: [(issue: StoreIssue, line: SourceLine)] = []
    private var state: State
    private let history: StoreHistory

    init(_ state: State, history: StoreHistory) {
        self.state = state
        self.history = history
    }

    func add(_ action: MessageRecord, after: State) {
        arrivals.append(arrival(of: action.message, action, after: after))
        state = after
    }

    func add(_ issue: StoreIssue) {
        guard let message = issue.message, let record = upwardRecord(of: issue) else {
            return issues.append((issue, history.line))
        }
        if record.kind == .event { arrivals.append(arrival(of: message, record, after: state)) }
        // An action is already there, since it has been through the reducers.
        let index = arrivals.lastIndex {
            $0.record.cause.id == record.cause.id && $0.issue == nil
                && type(of: $0.message) == type(of: message)
        }
        if let index { arrivals[index].issue = issue } else { issues.append((issue, history.line)) }
    }

    func meets(_ arrival: Arrival, _ expectation: Expectation, in store: MiddlewareContext<State>) -> Bool {
        let record = arrival.record
        guard expectation.isMessage(arrival.message), expectation.isSender(record.address) else {
            return false
        }
        switch expectation.kind {
        case .action: return record.kind == .action && !arrival.isUpward
        case .broadcast: return record.delivery.isBroadcast
        case .upwardEvent: return record.kind == .event
        case .upwardAction:
            // Middleware that watches an action stops the report, but does not keep it from a parent's reducer.
            guard record.kind == .action, record.delivery == .upwards,
                let action = arrival.message as? any ActionProtocol
            else { return false }
            return !store.hasReducer(of: action, from: record.address)
        }
    }

    private func arrival(of message: any Sendable, _ record: MessageRecord, after: State) -> Arrival {
        Arrival(message: message, record: record, before: state, after: after, line: history.line)
    }

    /// The message behind an issue, if a parent of the feature under test could have taken it.
    private func upwardRecord(of issue: StoreIssue) -> MessageRecord? {
        guard let cause = issue.cause, let message = issue.message,
            let record = history.entry(cause.id)?.message
        else { return nil }
        if issue.kind == .nothingToDismiss { return record }
        // A test that sends what its feature does not take has made a mistake.
        let isFromTest =
            cause.parent == nil && cause.effect == nil && cause.site == history.line.site
            && type(of: record.message) == type(of: message)
        return issue.kind == .untakenMessage && record.delivery == .upwards && !isFromTest ? record : nil
    }
}
