import Sluice

extension MessageOutcome {
    /// The word for it in logs, spans and signposts.
    var name: String {
        switch self {
        case .passedThrough: "handled"
        case .stopped: "stopped"
        case .untaken: "untaken"
        }
    }
}

extension EffectOutcome {
    /// The word for it in logs, spans and recordings.
    var name: String {
        switch self {
        case .finished: "finished"
        case .cancelled: "cancelled"
        case .failed: "failed"
        }
    }

    var error: (any Error)? { if case .failed(let error) = self { error } else { nil } }
}

extension ValuePrinter {
    /// The scopes down to an instance, with their ids if payloads are shown. Nil for the root.
    func instance(at address: InstanceAddress) -> String? {
        guard !address.isRoot else { return nil }
        let steps = address.steps.map { step in
            let id = payloads == .shown ? step.id.map { "[\(describe($0))]" } : nil
            return step.scope.escapingControls + (id ?? "")
        }
        return steps.joined(separator: "/")
    }
}
