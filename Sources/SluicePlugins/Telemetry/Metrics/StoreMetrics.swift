/// Counts and times the messages and effects of any number of stores, on any actors.
///
/// ```swift
/// let metrics = StoreMetrics()
/// let pipeline = Pipeline<App> { MetricsMiddleware(to: metrics); features }
/// print(metrics.snapshot.prometheusText)
/// ```
///
/// Its memory depends on the number of message types, not on the number of messages or stores.
public final class StoreMetrics: Sendable {
    package let startTime = Duration.since1970
    private let shards: [Locked<MetricsTable>]
    private let storeCount = Locked(0)

    /// Creates metrics with nothing counted yet.
    ///
    /// - Parameter maxTypes: How many message types get figures of their own. Any later ones are counted
    ///   together under `(other)`, so that a monitoring system never gets more series than you planned for.
    public init(maxTypes: Int = 200) {
        let labels = TypeLabels(limit: maxTypes)
        shards = (0..<32).map { _ in Locked(MetricsTable(labels: labels)) }
    }

    /// The figures so far. Any thread may read them, and no store waits while they are added up.
    public var snapshot: MetricsSnapshot {
        shards.reduce(into: MetricsSnapshot()) { snapshot, shard in shard.withLock { $0 }.add(to: &snapshot) }
    }

    /// A table for one more store to write to. With a single table, every store would queue for its lock.
    func nextShard() -> Locked<MetricsTable> {
        storeCount.withLock { count in
            count = (count + 1) % shards.count
            return shards[count]
        }
    }
}
