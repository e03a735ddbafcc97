import SluicePlugins

/// The spans that wait to be sent.
struct SpanQueue {
    enum Arrival { case queued, filledBatch, dropped }

    let capacity: Int
    let batchSize: Int
    private var spans: [TraceSpan] = []
    private var arrivalsSinceExport = 0

    init(capacity: Int, batchSize: Int) {
        self.capacity = capacity
        self.batchSize = min(batchSize, capacity)
    }

    mutating func add(_ span: TraceSpan) -> Arrival {
        guard spans.count < capacity else { return .dropped }
        spans.append(span)
        arrivalsSinceExport += 1
        return arrivalsSinceExport == batchSize ? .filledBatch : .queued
    }

    /// Returns how many spans this export is to send. Chasing later ones could keep a flush waiting for ever.
    mutating func beginExport() -> Int {
        arrivalsSinceExport = 0
        return spans.count
    }

    mutating func takeBatch(of limit: Int) -> [TraceSpan] {
        let batch = Array(spans.prefix(min(limit, batchSize)))
        spans.removeFirst(batch.count)
        return batch
    }
}

struct SpanExport: SignalExport {
    let queue: Locked<SpanQueue>
    let resource: [String: String]
    let ledger: Ledger
    var courier: Courier
    var dropsNoted = 0

    mutating func export() async {
        var remaining = queue.withLock { $0.beginExport() }
        while remaining > 0 {
            let batch = queue.withLock { $0.takeBatch(of: remaining) }
            remaining -= batch.count
            let body = TraceRequest(spans: batch, resource: resource).json
            let lost = await ledger.deliver(body, of: batch.count, named: "spans", by: &courier)
            ledger.statistics.withLock {
                $0.exportedSpans += batch.count - lost
                $0.failedSpans += lost
            }
        }
        noteDrops()
    }

    private mutating func noteDrops() {
        let drops = ledger.statistics.withLock { $0.droppedSpans }
        let problem = "the queue was full, so some were dropped. Sample fewer traces or raise queueCapacity"
        ledger.note(drops > dropsNoted ? problem : nil, about: "Queueing spans")
        dropsNoted = drops
    }
}
