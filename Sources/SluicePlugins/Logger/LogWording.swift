import Sluice

/// Makes log entries from the store's records. All user data passes through its printer.
final class LogWording {
    let printer: ValuePrinter
    private var typeNames: [ObjectIdentifier: String] = [:]

    init(payloads: Payloads) {
        printer = ValuePrinter(payloads: payloads)
    }

    func entry(for message: MessageRecord, _ outcome: MessageOutcome) -> LogEntry {
        switch outcome {
        case .passedThrough: entry(for: message, level: .info, outcome: nil)
        case .stopped: entry(for: message, level: .info, outcome: "stopped")
        case .untaken: entry(for: message, level: .warning, outcome: "untaken")
        }
    }

    func entry(for message: MessageRecord, level: LogEntry.Level, outcome: String?) -> LogEntry {
        let cause = message.cause
        return LogEntry(
            level: level, root: cause.root, kind: message.kind == .event ? .event : .action, id: cause.id,
            parent: cause.parent, effect: cause.effect, depth: cause.depth, site: cause.site,
            instance: describe(message.address), outcome: outcome, subject: describe(message.message))
    }

    /// The entry for the end of an effect, or with no outcome for its start.
    func entry(for effect: EffectRecord, _ outcome: EffectOutcome?) -> LogEntry {
        let (level, word, error): (LogEntry.Level, String, String?) =
            switch outcome {
            case nil: (.debug, "started", nil)
            case .finished: (.debug, "finished", nil)
            case .cancelled: (.debug, "cancelled", nil)
            case .failed(let error): (.error, "failed", describe(error))
            }
        let name = printer.payloads == .shown ? effect.stream.id.map { describe($0.base) } : nil
        let cause = effect.cause
        return LogEntry(
            level: level, root: cause?.root ?? effect.id, kind: .effect, id: effect.id, parent: cause?.id,
            depth: cause.map { $0.depth + 1 } ?? 0, site: effect.site, instance: describe(effect.address),
            outcome: word, subject: name, error: error)
    }

    func describe(_ value: Any) -> String {
        // Its event may be one that the filter refused, and has had its own entry if not.
        if let failure = value as? SideEffectError { return "SideEffectError(\(describe(failure.error)))" }
        return printer.describe(value, typeName: name(of: type(of: value)))
    }

    private func describe(_ address: Address) -> String? {
        guard !address.isRoot else { return nil }
        let steps = address.steps.map { step in
            let id = printer.payloads == .shown ? step.id.map { "[\(printer.describe($0))]" } : nil
            return step.scope.escapingControls + (id ?? "")
        }
        return steps.joined(separator: "/")
    }

    private func name(of type: Any.Type) -> String {
        if let known = typeNames[ObjectIdentifier(type)] { return known }
        let name = MessageName(type: type).typeName
        typeNames[ObjectIdentifier(type)] = name
        return name
    }
}
