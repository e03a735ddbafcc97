import Sluice

/// Writes what a store does in a ``Journal``.
struct Witness<State>: MonitoringMiddleware {
    let journal: Journal
    let queue: JobQueue
    let onReduce: (MessageRecord, State) -> Void

    func start(context: MiddlewareContext<State>) {}

    func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        journal.isHandling = true
        journal.add(.handled(message))
    }

    func didHandle(_ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>) {
        journal.isHandling = false
    }

    func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        onReduce(action, context.state)
    }

    func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {
        journal.add(.dropped(message, reason))
    }

    func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        journal.add(.effectStarted(effect))
    }

    func effectDidEnd(_ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>) {
        journal.add(.effectEnded(effect, outcome))
    }

    /// A real store begins its bodies in the order it started them, so a shuffle of these would find false races.
    func startTask(for effect: EffectRecord, start: () -> Void) { queue.keepingOrder(start) }
}
