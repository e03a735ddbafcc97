import Sluice

/// Writes what a store does in a ``StoreHistory``.
struct HistoryMonitor<State>: MonitoringMiddleware {
    let history: StoreHistory
    let onReduce: (MessageRecord, State) -> Void

    func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        history.isHandling = true
        history.add(.handled(message))
    }

    func didHandle(_ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>) {
        history.isHandling = false
    }

    func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        onReduce(action, context.state)
    }

    func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {
        history.add(.dropped(message, reason))
    }

    func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        history.add(.effectStarted(effect))
    }

    func effectDidEnd(_ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>) {
        history.add(.effectEnded(effect, outcome))
    }

    /// A real store starts effects in order. Shuffling their first jobs would find races that cannot happen.
    func startTask(for effect: EffectRecord, start: () -> Void) {
        history.clock.scheduler.queue.keepingOrder(start)
    }
}
