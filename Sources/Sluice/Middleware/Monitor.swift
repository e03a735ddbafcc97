/// One ``MonitoringMiddleware`` in one instance, with its types hidden from the engine.
class Monitor {
    func willHandle(_ message: MessageRecord, _ sender: Instance) {}
    func didHandle(_ message: MessageRecord, _ outcome: MessageOutcome, _ sender: Instance) {}
    func willReduce(_ action: MessageRecord, _ sender: Instance) {}
    func didReduce(_ action: MessageRecord, _ sender: Instance) {}
    func didDrop(_ message: MessageRecord, _ reason: DropReason, _ sender: Instance) {}
    func effectDidStart(_ effect: EffectRecord, _ sender: Instance) {}
    func effectDidEnd(_ effect: EffectRecord, _ outcome: EffectOutcome, _ sender: Instance) {}
    func startTask(for effect: EffectRecord, start: () -> Void) {}
}

final class TypedMonitor<Base: MonitoringMiddleware>: Monitor {
    private let vantage: Vantage<Base.State>
    private let base: Base

    init(_ base: Base, at vantage: Vantage<Base.State>) {
        self.base = base
        self.vantage = vantage
    }

    override func willHandle(_ message: MessageRecord, _ sender: Instance) {
        base.willHandle(message, context: context(message.cause, sender))
    }

    override func didHandle(_ message: MessageRecord, _ outcome: MessageOutcome, _ sender: Instance) {
        base.didHandle(message, outcome: outcome, context: context(message.cause, sender))
    }

    override func willReduce(_ action: MessageRecord, _ sender: Instance) {
        base.willReduce(action, context: context(action.cause, sender))
    }

    override func didReduce(_ action: MessageRecord, _ sender: Instance) {
        base.didReduce(action, context: context(action.cause, sender))
    }

    override func didDrop(_ message: MessageRecord, _ reason: DropReason, _ sender: Instance) {
        base.didDrop(message, reason: reason, context: context(message.cause, sender))
    }

    override func effectDidStart(_ effect: EffectRecord, _ sender: Instance) {
        base.effectDidStart(effect, context: context(effect.cause, sender))
    }

    override func effectDidEnd(_ effect: EffectRecord, _ outcome: EffectOutcome, _ sender: Instance) {
        base.effectDidEnd(effect, outcome: outcome, context: context(effect.cause, sender))
    }

    override func startTask(for effect: EffectRecord, start: () -> Void) {
        base.startTask(for: effect, start: start)
    }

    @inline(__always) private func context(_ cause: Cause?, _ sender: Instance) -> MiddlewareContext<
        Base.State
    > {
        MiddlewareContext(vantage, cause: cause, sender: sender)
    }
}
