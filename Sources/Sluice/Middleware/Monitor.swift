/// One ``MonitoringMiddleware`` in one instance, with its types hidden from the engine.
class Monitor {
    func interest(in type: Any.Type) -> MonitorInterest { .none }
    func willHandle(_ message: MessageRecord, _ occasion: Occasion) {}
    func didHandle(_ message: MessageRecord, _ outcome: MessageOutcome, _ occasion: Occasion) {}
    func willReduce(_ action: MessageRecord, _ occasion: Occasion) {}
    func didReduce(_ action: MessageRecord, _ occasion: Occasion) {}
    func didDrop(_ message: MessageRecord, _ reason: DropReason, _ occasion: Occasion) {}
    func effectDidStart(_ effect: EffectRecord, _ occasion: Occasion) {}
    func effectDidEnd(_ effect: EffectRecord, _ outcome: EffectOutcome, _ occasion: Occasion) {}
    func startTask(for effect: EffectRecord, start: () -> Void) {}
}

final class TypedMonitor<Base: MonitoringMiddleware>: Monitor {
    private let vantage: Vantage<Base.State>
    private let base: Base

    init(_ base: Base, at vantage: Vantage<Base.State>) {
        self.base = base
        self.vantage = vantage
    }

    override func interest(in type: Any.Type) -> MonitorInterest { base.interest(in: type) }

    override func willHandle(_ message: MessageRecord, _ occasion: Occasion) {
        base.willHandle(message, context: MiddlewareContext(vantage, occasion))
    }

    override func didHandle(_ message: MessageRecord, _ outcome: MessageOutcome, _ occasion: Occasion) {
        base.didHandle(message, outcome: outcome, context: MiddlewareContext(vantage, occasion))
    }

    override func willReduce(_ action: MessageRecord, _ occasion: Occasion) {
        base.willReduce(action, context: MiddlewareContext(vantage, occasion))
    }

    override func didReduce(_ action: MessageRecord, _ occasion: Occasion) {
        base.didReduce(action, context: MiddlewareContext(vantage, occasion))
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
}
