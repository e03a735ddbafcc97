import Foundation
import Sluice
import SluicePlugins

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// Sends traces and metrics to an OpenTelemetry collector, as OTLP/HTTP JSON.
///
/// ```swift
/// let exporter = try OTLPExporter(OTLPConfiguration())
/// let pipeline = Pipeline<App> { exporter.middleware(); features }
/// // Before the process ends or is suspended:
/// await exporter.flush()
/// ```
///
/// Any number of stores, on any actors, may share one exporter. A store only ever adds a span to a bounded
/// queue; encoding, sending and retrying happen elsewhere. Releasing the exporter starts one last export.
///
/// | What happens | What the exporter does |
/// |---|---|
/// | 429, 502, 503, 504, a failed connection or no answer | Retries after `Retry-After` (an hour at most), or else after up to 1, 2, 4… seconds, until the retry timeout |
/// | A partial success | Counts the rejected spans, and does not retry |
/// | Any other status, redirects included | Gives the batch up |
/// | The queue is full | Drops new spans and counts them |
///
/// Where the collector's answer quotes a header's value, or the URL's password or query, each word of it with four
/// characters or more is masked in reports.
public final class OTLPExporter: Sendable {
    /// Sends one request. It must return soon after its task is cancelled. An error is retried.
    public typealias Transport = @Sendable (URLRequest) async throws -> (Data, URLResponse)

    /// The metrics that are exported, which can also be read here.
    public let metrics: StoreMetrics

    /// What became of the telemetry so far.
    public var statistics: OTLPStatistics { counts.withLock { $0 } }

    private let configuration: OTLPConfiguration
    private let counts = Locked(OTLPStatistics())
    private let queue: Locked<SpanQueue>
    private let spanLoop: ExportLoop?
    private let metricsLoop: ExportLoop?

    /// Starts an exporter.
    ///
    /// - Parameters:
    ///   - configuration: Where and how to send.
    ///   - metrics: The metrics to export.
    ///   - transport: Replaces `URLSession`: for certificates of your own, another HTTP client, or a mock.
    ///   - onError: Called, on any thread, when telemetry is not arriving or an environment variable was ignored.
    ///     A problem that lasts is reported once. The default writes to standard error.
    /// - Throws: An error that names the setting that cannot work.
    public init(
        _ configuration: OTLPConfiguration,
        metrics: StoreMetrics = StoreMetrics(),
        transport: Transport? = nil,
        onError: (@Sendable (OTLPError) -> Void)? = nil
    ) throws(OTLPError) {
        try configuration.validate()
        let transport = transport ?? HTTPTransport().send
        let onError = onError ?? { writeToStandardError("SluiceOTLP: \($0)\n") }
        configuration.warnings.forEach(onError)
        self.configuration = configuration
        self.metrics = metrics
        queue = Locked(SpanQueue(capacity: configuration.queueCapacity, batchSize: configuration.batchSize))

        func sender(of name: String, _ signal: OTLPConfiguration.Signal) -> RequestSender {
            RequestSender(
                signal: signal, transport: transport, sleep: configuration.waitToRetry,
                problems: ProblemLog(
                    topic: "Sending \(name) to \(signal.url.withoutCredentials)", onError: onError))
        }
        spanLoop = configuration.traces.map { [queue, counts] signal in
            var spans = SpanExport(
                queue: queue, resource: configuration.resource, counts: counts,
                sender: sender(of: "spans", signal),
                queueProblems: ProblemLog(topic: "Queueing spans", onError: onError))
            return ExportLoop(every: signal.interval) { await spans.export() }
        }
        metricsLoop = configuration.metrics.map { [counts] signal in
            var sender = sender(of: "metrics", signal)
            return ExportLoop(every: signal.interval) {
                let request = MetricsRequest(snapshot: metrics.snapshot, start: metrics.startTime)
                let lost = await sender.send(request.json(resource: configuration.resource), of: 1)
                counts.withLock { $0.failedMetricExports += lost }
            }
        }
    }

    /// The middleware that feeds this exporter a store's traces and metrics.
    ///
    /// It leaves out whichever of the two the configuration has turned off.
    ///
    /// - Parameters:
    ///   - payloads: Whether spans carry the values in messages and errors, and the ids of instances.
    ///   - timesReducers: Whether the metrics time the reducers too.
    public func middleware<State>(
        payloads: Payloads = .hidden, timesReducers: Bool = false
    ) -> Pipeline<State> {
        Pipeline {
            if configuration.traces != nil {
                TracingMiddleware<State>(sampling: configuration.sampling, payloads: payloads, to: record)
            }
            if configuration.metrics != nil {
                MetricsMiddleware<State>(to: metrics, timesReducers: timesReducers)
            }
        }
    }

    /// Queues a span, or drops and counts it if the queue is full. It never waits for the network.
    public func record(_ span: TraceSpan) {
        guard let spanLoop else { return }
        switch queue.withLock({ $0.add(span) }) {
        case .queued: break
        case .filledBatch: spanLoop.wake()
        case .dropped: counts.withLock { $0.droppedSpans += 1 }
        }
    }

    /// Sends the queued spans and the current metrics, and waits for the collector's answers.
    ///
    /// An effect that is still running has no span yet, so end effects first if theirs should be included.
    ///
    /// - Parameter timeout: How long to wait. Sending goes on after it, and after a cancellation.
    /// - Returns: Whether the collector accepted all of it in time.
    @discardableResult
    public func flush(timeout: Duration = .seconds(5)) async -> Bool {
        let failures = statistics.failures
        let exports = [spanLoop, metricsLoop].compactMap { $0?.flush() }
        let ended = await withTimeout(timeout) {
            for export in exports { try? await export.wait() }
            return !Task.isCancelled
        }
        return ended == true && statistics.failures == failures
    }
}
