/// One ``MonitoringMiddleware`` in one instance, with its types hidden from the engine.
class Monitor {
    func interest(in type: Any.Type) -> MonitorInterest { .none }
    func willHandle(_ message: MessageRecord, from sender: Instance) {}
    func didHandle(_ message: MessageRecord, _ outcome: MessageOutcome, from sender: Instance) {}
    func willReduce(_ action: MessageRecord, from sender: Instance) {}
    func didReduce(_ action: MessageRecord, from sender: Instance) {}
    func didDrop(_ message: MessageRecord, _ reason: DropReason, _ occasion: Occasion) {}
    func effectDidStart(_ effect: EffectRecord, _ occasion: Occasion) {}
    func effectDidEnd(_ effect: EffectRecord, _ outcome: EffectOutcome, _ occasion: Occasion) {}
    func startTask(for effect: EffectRecord, start: () -> Void) {}
}

final class TypedMonitor<Base: MonitoringMiddleware>: Monitor {
    private let vantage: Vantage<Base.State>
    private let base: Base
    /// The context for the four hooks of a message, which never nest.
    @exclusivity(unchecked) private var reused: MiddlewareContext<Base.State>

    init(_ base: Base, at vantage: Vantage<Base.State>) {
        self.base = base
        self.vantage = vantage
        reused = MiddlewareContext(vantage, Occasion(cause: nil, sender: vantage.instance))
    }

    override func interest(in type: Any.Type) -> MonitorInterest { base.interest(in: type) }

    override func willHandle(_ message: MessageRecord, from sender: Instance) {
        Self.lend(&reused, for: message.cause, from: sender) { base.willHandle(message, context: $0) }
    }

    override func didHandle(_ message: MessageRecord, _ outcome: MessageOutcome, from sender: Instance) {
        Self.lend(&reused, for: message.cause, from: sender) {
            base.didHandle(message, outcome: outcome, context: $0)
        }
    }

    override func willReduce(_ action: MessageRecord, from sender: Instance) {
        Self.lend(&reused, for: action.cause, from: sender) { base.willReduce(action, context: $0) }
    }

    override func didReduce(_ action: MessageRecord, from sender: Instance) {
        Self.lend(&reused, for: action.cause, from: sender) { base.didReduce(action, context: $0) }
    }

    override func didDrop(_ message: MessageRecord, _ reason: DropReason, _ occasion: Occasion) {
        base.didDrop(message, reason: reason, context: MiddlewareContext(vantage, occasion))
    }

    override func effectDidStart(_ effect: EffectRecord, _ occasion: Occasion) {
        base.effectDidStart(effect, context: MiddlewareContext(vantage, occasion))
    }

    override func effectDidEnd(_ effect: EffectRecord, _ outcome: EffectOutcome, _ occasion: Occasion) {
        base.effectDidEnd(effect, outcome: outcome, context: MiddlewareContext(vantage, occasion))
    }

    override func startTask(for effect: EffectRecord, start: () -> Void) {
        base.startTask(for: effect, start: start)
    }

    /// Making a context for each hook would cost more, in reference counting, than all else that a monitor adds.
    @inline(__always)
    private static func lend(
        _ context: inout MiddlewareContext<Base.State>, for cause: Cause, from sender: Instance,
        to hook: (MiddlewareContext<Base.State>) -> Void
    ) {
        if context.occasion.cause?.id != cause.id {
            Occasion.renew(&context.occasion, cause: cause, sender: sender)
        }
        hook(context)
    }
}
