import Foundation
import Sluice

/// Turns what a store reports into lines of a recording. It alone decides what they reveal.
struct EntryBuilder {
    let showsPayloads: Bool
    private let encoder: StableEncoder
    private let printer: ValuePrinter
    private let tracker: ChangeTracker
    private var typeNames: [ObjectIdentifier: (name: String, symbol: String?)] = [:]
    private var runningTimers: Set<Cause.ID> = []
    private var problems: [String] = []
    private var typesWithProblems: Set<ObjectIdentifier> = []

    init(payloads: Payloads) {
        showsPayloads = payloads == .shown
        encoder = StableEncoder(keepsOnlyNamesAsKeys: !showsPayloads)
        printer = ValuePrinter(payloads: payloads)
        tracker = ChangeTracker(payloads: payloads)
    }

    /// What could not be encoded since the last call, once for each type.
    mutating func takeProblems() -> [String] { exchange(&problems, with: []) }

    // MARK: Lines

    mutating func header<State: Encodable>(startingWith first: State) -> RecordingHeader {
        let error = advance(to: first).error
        return RecordingHeader(
            started: Date.now.formatted(.iso8601), hasPayloads: showsPayloads,
            stateType: names(of: State.self).name,
            state: showsPayloads ? tracker.state.json : tracker.state.outline, stateError: error,
            hasNotes: showsPayloads)
    }

    mutating func entry(for record: MessageRecord, dropped: String?, at time: UInt64) -> RecordingEntry {
        let (message, cause) = (record.message, record.cause)
        var entry = RecordingEntry(kind: record.kind == .event ? .event : .action, id: cause.id, time: time)
        entry.effect = cause.effect
        entry.dropped = dropped
        entry.type = names(of: type(of: message)).name
        entry.caseName = MessageName(of: message).caseName
        entry.error = (message as? SideEffectError).map { printer.describe($0.error) }
        place(&entry, parent: cause.parent, root: cause.root, site: cause.site, address: record.address)
        if showsPayloads, !(message is SideEffectError) { addPayload(message, to: &entry) }
        if showsPayloads, cause.isFromOutside || cause.effect != nil {
            let isTick = cause.effect.map(runningTimers.contains) == true
            entry.role = isTick ? "timer" : cause.isFromOutside ? "outside" : nil
            entry.work = cause.work.map(UInt64.init)
            entry.symbol = names(of: type(of: message)).symbol
        }
        return entry
    }

    mutating func entry(
        forReduced action: MessageRecord, sentAs sent: MessageRecord, leaving state: some Encodable,
        at time: UInt64
    ) -> RecordingEntry {
        var entry = entry(for: action, dropped: nil, at: time)
        entry.delivery = action.delivery
        (entry.changes, entry.stateError) = advance(to: state)
        let sentName = MessageName(of: sent.message)
        if type(of: sent.message) != type(of: action.message) || sentName.caseName != entry.caseName {
            entry.sentAs = sentName.description
        }
        // Persistence merges what it loads with early edits, which it cannot do again without its storage.
        if showsPayloads, sent.cause.isFromOutside || sent.cause.effect != nil,
            ValueComparison.hasChanged(from: sent.message, to: action.message),
            !sentName.typeName.hasPrefix("PersistenceLoad<")
        {
            entry.sent = TypedValue(sent.message).json
        }
        if showsPayloads, let failure = action.message as? SideEffectError {
            entry.value = self.failure(failure.error, after: failure.originalEvent)
        }
        return entry
    }

    mutating func entry(for effect: EffectRecord, at time: UInt64) -> RecordingEntry {
        var entry = RecordingEntry(kind: .effect, id: effect.id, time: time)
        place(&entry, parent: effect.cause?.id, root: effect.cause?.root, site: nil, address: effect.address)
        entry.site = effect.site.description
        if showsPayloads { entry.text = effect.stream.id.map { printer.describe($0.base) } }
        if showsPayloads, effect.stream.id?.base is any RequestID { entry.role = "request" }
        if effect.isTimer { runningTimers.insert(effect.id) }
        return entry
    }

    mutating func entry(forEndOf effect: EffectRecord, outcome: EffectOutcome, at time: UInt64)
        -> RecordingEntry
    {
        runningTimers.remove(effect.id)
        var entry = RecordingEntry(kind: .end, id: effect.id, time: time)
        entry.outcome = outcome.name
        entry.error = outcome.error.map { printer.describe($0) }
        return entry
    }

    // MARK: Parts of a line

    func failure(_ error: any Error, after event: (any EventProtocol)? = nil) -> JSON {
        RecordedFailure(error, after: event, state: tracker.state.json).json
    }

    private mutating func place(
        _ entry: inout RecordingEntry, parent: Cause.ID?, root: Cause.ID?, site: CallSite?,
        address: InstanceAddress
    ) {
        if parent == nil {
            entry.site = site?.description
        } else {
            (entry.parent, entry.root) = (parent, root)
        }
        entry.instance = address.steps.map { level(for: $0) }
    }

    private mutating func level(for step: InstanceAddress.Step) -> RecordingEntry.Instance {
        guard showsPayloads, let id = step.id.map({ AnyHashable($0).base }) else {
            return RecordingEntry.Instance(scope: step.scope)
        }
        let json = (id as? any Encodable).flatMap { try? encoder.encode($0) }
        if json == nil {
            note(type(of: id), "ids of type", because: "The type is not Encodable, or it threw.")
        }
        return RecordingEntry.Instance(scope: step.scope, id: json, idType: names(of: type(of: id)).name)
    }

    private mutating func addPayload(_ message: any Sendable, to entry: inout RecordingEntry) {
        if let encodable = message as? any Encodable {
            do { entry.value = try encoder.encode(encodable) } catch { entry.valueError = reason(for: error) }
        } else if entry.wasReduced {
            // Only what the reducers saw is needed for a replay. For the rest, the printed text will do.
            entry.valueError = "Its type is not Encodable."
        }
        if entry.value == nil { entry.text = printer.describe(message) }
        if entry.valueError != nil {
            let cause = message is any Encodable ? "Its encode(to:) threw." : "Make it Codable."
            note(type(of: message), "the \(entry.kind)", because: cause)
        }
    }

    private mutating func advance<State: Encodable>(to next: State) -> (
        changes: [StateChange], error: String?
    ) {
        do {
            return (try tracker.advance(to: next), nil)
        } catch {
            note(State.self, "the state", because: "It threw \(MessageName(of: error)), or contains itself.")
            return ([], reason(for: error))
        }
    }

    private func reason(for error: any Error) -> String {
        guard showsPayloads, case EncodingError.invalidValue(_, let context) = error else {
            return printer.describe(error)
        }
        return context.debugDescription
    }

    private mutating func note(_ type: Any.Type, _ role: String, because cause: String) {
        guard typesWithProblems.insert(ObjectIdentifier(type)).inserted else { return }
        problems.append(
            "The recorder could not encode \(role) \(MessageName(type: type)), so the recording is incomplete. \(cause)"
        )
    }

    private mutating func names(of type: Any.Type) -> (name: String, symbol: String?) {
        let names = typeNames[ObjectIdentifier(type)] ?? (recordedName(of: type), recordedSymbol(of: type))
        typeNames[ObjectIdentifier(type)] = names
        return names
    }
}

/// A type's name in a recording. It starts with the module, since two features may each have an `Action`.
func recordedName(of type: Any.Type) -> String {
    let module = String(reflecting: type).prefix { $0 != "." }.split(separator: ":").last ?? ""
    // Released recordings name the messages of persistence and undo by the module that exports them.
    return "\(module == "SluicePersistence" ? "SluicePlugins" : module).\(MessageName(type: type))"
}
