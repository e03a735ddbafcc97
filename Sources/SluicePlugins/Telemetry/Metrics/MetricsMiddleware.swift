import Sluice

/// Counts and times a store's messages and effects, on the store's clock, into a ``StoreMetrics``.
///
/// It sees every message wherever it stands in the pipeline, and reads no payload and no state.
public struct MetricsMiddleware<State>: MonitoringMiddleware {
    private let timesReducers: Bool
    private let metrics: StoreMetrics
    private let table: Locked<MetricsTable>
    private let timings = Timings()

    /// Creates middleware that writes to `metrics`, which other stores may share.
    ///
    /// - Parameters:
    ///   - metrics: Where the figures go.
    ///   - timesReducers: Whether to time the reducers too, which about doubles the cost to an action.
    public init(to metrics: StoreMetrics, timesReducers: Bool = false) {
        self.timesReducers = timesReducers
        self.metrics = metrics
        table = metrics.nextShard()
    }

    /// Gives each store timings of its own.
    public func forNewInstance() -> Self { Self(to: metrics, timesReducers: timesReducers) }

    /// Asks to hear of every message, and of reducing only if that is timed.
    public func interest(in messageType: Any.Type) -> MonitorInterest {
        timesReducers ? .reducing : .handling
    }

    /// Starts timing the message.
    public func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        timings.messageStart = context.clock.now
    }

    /// Starts timing the reducers.
    public func willReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        if timesReducers { timings.reducingStart = context.clock.now }
    }

    /// Stops timing the reducers.
    public func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        guard timesReducers else { return }
        timings.reducing = (timings.reducing ?? .zero) + timings.reducingStart.duration(to: context.clock.now)
    }

    /// Records the message's times and the depth of the queue.
    public func didHandle(
        _ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>
    ) {
        let duration = timings.messageStart.duration(to: context.clock.now).inSeconds
        let reducing = timings.reducing.take()?.inSeconds
        table.withLock { table in
            table.queueDepth.record(Double(message.queueDepth))
            table.update(for: message) { figures in
                figures.duration.record(duration)
                if let reducing { figures.reducing.record(reducing) }
            }
        }
    }

    /// Counts the dropped message.
    public func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {
        table.withLock { $0.update(for: message) { $0.dropped += 1 } }
    }

    /// Counts the effect as running.
    public func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        timings.effectStarts[effect.id] = context.clock.now
        table.withLock { $0.update(for: effect) { $0.running += 1 } }
    }

    /// Records the effect's outcome and time.
    public func effectDidEnd(
        _ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>
    ) {
        guard let start = timings.effectStarts.removeValue(forKey: effect.id) else { return }
        let duration = start.duration(to: context.clock.now).inSeconds
        table.withLock { table in
            table.update(for: effect) { figures in
                figures.running -= 1
                figures.duration.record(duration)
                switch outcome {
                case .finished: figures.finished += 1
                case .failed: figures.failed += 1
                case .cancelled: figures.cancelled += 1
                }
            }
        }
    }
}

/// What is being timed in one store.
private final class Timings {
    // Nothing else runs during an access to these, and the run-time check would cost a tenth of the whole.
    @exclusivity(unchecked) var messageStart = StoreClock.Instant(offset: .zero)
    var reducingStart = StoreClock.Instant(offset: .zero)
    /// A sum, because middleware may pass on several actions in place of one.
    @exclusivity(unchecked) var reducing: Duration?
    var effectStarts: [Cause.ID: StoreClock.Instant] = [:]
}
