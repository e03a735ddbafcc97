/// Decides which mistakes are worth a report, and hands them to the store's `onIssue`.
final class IssueReporter {
    var isSettingUp = true
    let isUnderTest: Bool
    /// Whether to report what only debug builds do: interference, and messages that nothing takes.
    private let isWarning: Bool
    private var custom: ((StoreIssue) -> Void)?
    /// Issues from before anybody could set a handler.
    private var early: [StoreIssue] = []
    /// The lines of the whole store.
    private(set) var lines: [Line]
    private var allowedUntaken: Set<ObjectIdentifier> = []
    /// The types that have been warned of, or need not be.
    private var allowedInterference: Set<ObjectIdentifier> = []
    private var reported: Set<AnyHashable> = []
    private var untaken: [(message: Message, address: InstanceAddress)] = []

    init(for lines: [Line], in environment: StoreEnvironment) {
        self.lines = lines
        custom = environment.onIssue
        #if DEBUG
        isWarning = true
        #else
        isWarning = environment.isUnderTest
        #endif
        isUnderTest = environment.isUnderTest
    }

    var handler: (StoreIssue) -> Void {
        get { custom ?? Self.print }
        set {
            custom = newValue
            exchange(&early, with: []).forEach(newValue)
        }
    }

    /// Frees the user's closures, once the store has ended.
    func release() { withExtendedLifetime((custom.take(), exchange(&lines, with: []))) {} }

    func report(_ issue: StoreIssue) {
        if isSettingUp && custom == nil { early.append(issue) }
        handler(issue)
    }

    /// Reports an issue, unless one with the same text has been reported.
    func reportOnce(_ issue: StoreIssue) {
        if reported.insert(issue.description).inserted { report(issue) }
    }

    /// Reports interference, once for each type. Any feature may watch its own dismissal.
    func warn(about type: Any.Type, _ find: @autoclosure () -> StoreIssue?) {
        guard isWarning, type != DismissEvent.self, type != DismissalAction.self,
            !allowedInterference.contains(ObjectIdentifier(type)), let issue = find()
        else { return }
        allowInterference(type)
        report(issue)
    }

    /// Reports the handlers of a new layout that can never be called, and the children that may lie inside others.
    func check(_ layout: Layout, at place: Place) {
        for item in layout.items {
            guard let signature = item.signature, !signature.handled.suits(signature.kind) else { continue }
            reportOnce(
                .unsuitable(signature.handled.type, kind: signature.kind, handler: "\(signature.author)"))
        }
        for child in isWarning ? place.children : [] where child.lifts.contains(where: \.hasLines) {
            checkOverlap(of: child.scope.part, beneath: place)
        }
    }

    func checkOverlap(of part: StatePart, beneath place: Place) {
        warn(
            about: part.type,
            place.child(perhapsContaining: part).map {
                .undecidedOverlap(of: part.type, with: $0.statePart.type)
            })
    }

    func allowInterference(_ type: Any.Type) { allowedInterference.insert(ObjectIdentifier(type)) }
    func allowUntaken(_ type: Any.Type) { allowedUntaken.insert(ObjectIdentifier(type)) }

    /// Holds a message until its handling is over, since middleware may still answer it.
    func noteUntaken(_ message: Message, at address: InstanceAddress) { untaken.append((message, address)) }

    /// Reports what was noted, and returns whether any of it really went untaken.
    func reportUntaken(unless isAnswered: Bool, cause: Cause?) -> Bool {
        var wasUntaken = false
        for (message, address) in exchange(&untaken, with: []) where !isAnswered {
            let (type, isError) = (ObjectIdentifier(message.type), message.type == SideEffectError.self)
            guard isError || !allowedUntaken.contains(type) else { continue }
            wasUntaken = true
            if let edit = message.value as? any FieldEdit {
                report(.unlistedField(edit.fieldName, at: address, cause: cause))
                continue
            }
            // A test of a feature alone expects each message that it sends upwards.
            guard isError || isUnderTest || (isWarning && reported.insert(type).inserted) else { continue }
            report(
                .untaken(
                    message.value, kind: message.kind, at: address, cause: cause,
                    takenIn: scope(taking: message)))
        }
        return wasUntaken
    }

    /// The name of a scope from whose instances a reducer would take the message.
    private func scope(taking message: Message) -> String? {
        var found: AnyScope?
        lines.walk { line, scope in
            guard case .reducer(let reducer) = line, !reducer.signature.handled.isCatchAll,
                reducer.signature.admits(message)
            else { return }
            found = found ?? reducer.signature.source ?? scope
        }
        guard let found, let keyPath = found.part.keyPath else { return nil }
        let root = ValueType.of(type(of: keyPath).rootType)
        return found.name(beneath: StatePart(whole: root.type, size: root.size))
    }

    private static func print(_ issue: StoreIssue) { Platform.writeToStandardError("Sluice: \(issue)") }
}
