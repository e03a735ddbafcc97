import Sluice

/// Makes log entries from the store's records. All user data passes through its printer.
struct LogEntryFormatter {
    let printer: ValuePrinter

    func entry(for message: MessageRecord, _ outcome: MessageOutcome) -> LogEntry {
        let level: LogEntry.Level = outcome == .untaken ? .warning : .info
        return entry(for: message, level: level, outcome: outcome == .passedThrough ? nil : outcome.name)
    }

    func entry(for message: MessageRecord, level: LogEntry.Level, outcome: String?) -> LogEntry {
        let cause = message.cause
        return LogEntry(
            level: level, root: cause.root, kind: message.kind == .event ? .event : .action, id: cause.id,
            parent: cause.parent, effect: cause.effect, depth: cause.depth, site: cause.site,
            instance: printer.instance(at: message.address), outcome: outcome,
            subject: describe(message.message), isBroadcast: message.delivery.isBroadcast,
            hasPayloads: printer.payloads == .shown)
    }

    /// The entry for the end of an effect, or with no outcome for its start.
    func entry(for effect: EffectRecord, _ outcome: EffectOutcome?) -> LogEntry {
        let error = outcome?.error.map { describe($0) }
        let name = printer.payloads == .shown ? effect.stream.id.map { describe($0.base) } : nil
        let cause = effect.cause
        return LogEntry(
            level: error == nil ? .debug : .error, root: cause?.root ?? effect.id, kind: .effect,
            id: effect.id, parent: cause?.id,
            depth: cause.map { $0.depth + 1 } ?? 0, site: effect.site,
            instance: printer.instance(at: effect.address),
            outcome: outcome?.name ?? "started", subject: name, error: error,
            hasPayloads: printer.payloads == .shown)
    }

    func describe(_ value: Any) -> String {
        // The original event is left out, because the filter may have refused it.
        if let failure = value as? SideEffectError { return "SideEffectError(\(describe(failure.error)))" }
        return printer.describe(value, typeName: MessageName(type: type(of: value)).typeName)
    }
}
