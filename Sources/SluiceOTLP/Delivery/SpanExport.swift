import SluicePlugins

/// The spans that wait to be sent.
struct SpanQueue {
    enum AddResult { case queued, filledBatch, dropped }

    let capacity: Int
    let batchSize: Int
    private var spans: [TraceSpan] = []
    private var addedSinceExport = 0

    init(capacity: Int, batchSize: Int) {
        self.capacity = capacity
        self.batchSize = min(batchSize, capacity)
    }

    mutating func add(_ span: TraceSpan) -> AddResult {
        guard spans.count < capacity else { return .dropped }
        spans.append(span)
        addedSinceExport += 1
        return addedSinceExport == batchSize ? .filledBatch : .queued
    }

    /// Returns how many spans this export is to send. Later ones wait for the next, or a flush might never end.
    mutating func beginExport() -> Int {
        addedSinceExport = 0
        return spans.count
    }

    mutating func takeBatch(of limit: Int) -> [TraceSpan] {
        let batch = Array(spans.prefix(min(limit, batchSize)))
        spans.removeFirst(batch.count)
        return batch
    }
}

/// Sends the queued spans, a batch at a time.
struct SpanExport {
    let queue: Locked<SpanQueue>
    let resource: [String: String]
    let counts: Locked<OTLPStatistics>
    var sender: RequestSender
    var queueProblems: ProblemLog
    var reportedDrops = 0

    mutating func export() async {
        var remaining = queue.withLock { $0.beginExport() }
        while remaining > 0 {
            let batch = queue.withLock { $0.takeBatch(of: remaining) }
            remaining -= batch.count
            let lost = await sender.send(.traceRequest(batch, resource: resource), of: batch.count)
            counts.withLock {
                $0.exportedSpans += batch.count - lost
                $0.failedSpans += lost
            }
        }
        reportDrops()
    }

    private mutating func reportDrops() {
        let drops = counts.withLock { $0.droppedSpans }
        let problem = "the queue was full, so some were dropped. Sample fewer traces or raise queueCapacity"
        queueProblems.report(drops > reportedDrops ? problem : nil)
        reportedDrops = drops
    }
}
