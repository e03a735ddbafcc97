/// Decides which mistakes are worth a report, and hands them to the store's `onIssue`.
final class IssueReporter {
    private var custom: ((StoreIssue) -> Void)?
    /// Issues from before anybody could set a handler.
    private var early: [StoreIssue] = []
    var isSettingUp = true
    /// Whether an untaken message is reported, other than a `SideEffectError`, which always is.
    private let reportsUntaken: Bool
    private var allowed: Set<ObjectIdentifier> = []
    private var reported: Set<ObjectIdentifier> = []
    private var untaken: [(message: any Sendable, kind: MessageKind, address: InstanceAddress)] = []

    init(handler: ((StoreIssue) -> Void)?, reportsUntaken: Bool) {
        custom = handler
        self.reportsUntaken = reportsUntaken
    }

    var handler: (StoreIssue) -> Void {
        get { custom ?? { Platform.writeToStandardError("Sluice: \($0)") } }
        set {
            custom = newValue
            exchange(&early, with: []).forEach(newValue)
        }
    }

    func takeHandler() -> ((StoreIssue) -> Void)? { custom.take() }

    func report(_ issue: StoreIssue) {
        if isSettingUp && custom == nil { early.append(issue) }
        handler(issue)
    }

    func allowUntaken(_ type: Any.Type) { allowed.insert(ObjectIdentifier(type)) }

    /// Holds a message until its handling is over, since middleware may still answer it.
    func noteUntaken(_ message: any Sendable, kind: MessageKind, at address: InstanceAddress) {
        untaken.append((message, kind, address))
    }

    /// Reports what was noted, and returns whether any of it really went untaken.
    func reportUntaken(unless isAnswered: Bool, cause: Cause?, reducers: [BoundReducer]) -> Bool {
        var wasUntaken = false
        while !untaken.isEmpty {
            let (message, kind, address) = untaken.removeFirst()
            if isAnswered { continue }
            let type = type(of: message)
            let isError = type == SideEffectError.self
            guard isError || !allowed.contains(ObjectIdentifier(type)) else { continue }
            wasUntaken = true
            if isError || (reportsUntaken && reported.insert(ObjectIdentifier(type)).inserted) {
                let elsewhere = reducers.first {
                    kind == .action && !$0.handled.isCatchAll && $0.handled.admits(message)
                }
                report(.untaken(message, kind: kind, at: address, cause: cause, takenIn: elsewhere?.scopes))
            }
        }
        return wasUntaken
    }
}
