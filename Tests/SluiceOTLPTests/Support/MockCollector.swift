import Foundation
import SluiceOTLP
import SluicePlugins

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// A collector in memory. It gives its answers in order, and 200 from then on. Retries do not really wait.
final class MockCollector: Sendable {
    enum Answer: Sendable {
        case status(Int, headers: [String: String] = [:], body: String = "{}")
        case failure(URLError.Code)
        /// No answer until `release()`, and then 200.
        case held
    }

    private struct Log {
        var answers: [Answer]
        var requests: [URLRequest] = []
        var waits: [Duration] = []
        var errors: [String] = []
    }

    private let log: Locked<Log>
    private let arrivals = AsyncStream<Void>.makeStream()
    private let gate = AsyncStream<Void>.makeStream()

    init(_ answers: Answer...) {
        log = Locked(Log(answers: answers))
    }

    var requests: [URLRequest] { log.withLock { $0.requests } }
    var waits: [Duration] { log.withLock { $0.waits } }
    var errors: [String] { log.withLock { $0.errors } }
    var bodies: [JSON] { requests.compactMap { try? JSON(parsing: $0.httpBody ?? Data()) } }

    /// The spans of each request.
    var batches: [[JSON]] {
        bodies.compactMap { $0["resourceSpans"]?.array?.first?["scopeSpans"]?.array?.first?["spans"]?.array }
    }

    func nextArrival() async {
        await arrivals.stream.first { true }
    }

    func release() {
        gate.continuation.yield()
    }

    /// An exporter that sends spans here, and only when it is flushed, unless `environment` says otherwise.
    func exporter(_ environment: [String: String] = [:], metrics: StoreMetrics = StoreMetrics()) throws
        -> OTLPExporter
    {
        let defaults = [
            "OTEL_EXPORTER_OTLP_ENDPOINT": "http://collector.invalid", "OTEL_METRICS_EXPORTER": "none",
            "OTEL_BSP_SCHEDULE_DELAY": "3600000", "OTEL_METRIC_EXPORT_INTERVAL": "3600000",
            "OTEL_EXPORTER_OTLP_TIMEOUT": "0",
        ]
        var configuration = try OTLPConfiguration(
            serviceName: "tests", environment: defaults.merging(environment) { $1 })
        configuration.waitToRetry = { wait in self.log.withLock { $0.waits.append(wait) } }
        return try OTLPExporter(
            configuration, metrics: metrics, transport: answer,
            onError: { error in self.log.withLock { $0.errors.append(error.description) } })
    }

    private func answer(_ request: URLRequest) async throws -> (Data, URLResponse) {
        let answer = log.withLock { log in
            log.requests.append(request)
            return log.answers.isEmpty ? .status(200) : log.answers.removeFirst()
        }
        arrivals.continuation.yield()
        switch answer {
        case .status(let status, let headers, let body):
            return (Data(body.utf8), response(to: request, status, headers))
        case .failure(let code):
            throw URLError(code)
        case .held:
            await gate.stream.first { true }
            return (Data(), response(to: request, 200, [:]))
        }
    }

    private func response(to request: URLRequest, _ status: Int, _ headers: [String: String]) -> URLResponse {
        HTTPURLResponse(url: request.url!, statusCode: status, httpVersion: nil, headerFields: headers)!
    }
}

extension OTLPExporter {
    func record(spans count: Int) {
        for number in 0..<count {
            record(TraceSpan(name: "\(number)", context: .example, start: .seconds(1), duration: .zero))
        }
    }

    /// Flushes with a limit that a busy machine does not reach.
    @discardableResult
    func flushPatiently() async -> Bool {
        await flush(timeout: .seconds(300))
    }
}

extension Traceparent {
    static let example = Traceparent(
        trace: 0x0af7_6519_16cd_43dd_8448_eb21_1c80_319c, span: 0x00f0_67aa_0ba9_02b7, isSampled: true)
}
