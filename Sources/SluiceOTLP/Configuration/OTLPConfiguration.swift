import Foundation
import Sluice

/// Where and how an ``OTLPExporter`` sends its telemetry.
///
/// It starts from OpenTelemetry's defaults and the standard `OTEL_*` environment variables. Change any
/// property afterwards to override them.
///
/// An empty variable counts as unset. Times are in milliseconds, and a timeout of 0 means no limit.
///
/// | Variable | Default | Notes |
/// |---|---|---|
/// | `OTEL_EXPORTER_OTLP_ENDPOINT` | `http://localhost:4318` | `/v1/traces` or `/v1/metrics` is added. `endpoint:` in code wins |
/// | `OTEL_EXPORTER_OTLP_HEADERS` | | `key=value,key=value`, percent-encoded |
/// | `OTEL_EXPORTER_OTLP_TIMEOUT` | 10000 | For one request |
/// | `OTEL_EXPORTER_OTLP_PROTOCOL` | `http/json` | `http/protobuf` also sends JSON, to the same URL. `grpc` is ignored |
/// | `OTEL_SERVICE_NAME` | `serviceName:`, or the process's name | |
/// | `OTEL_RESOURCE_ATTRIBUTES` | A random `service.instance.id` | `key=value,key=value`, percent-encoded |
/// | `OTEL_SDK_DISABLED` | `false` | |
/// | `OTEL_TRACES_EXPORTER`, `OTEL_METRICS_EXPORTER` | `otlp` | A list without `otlp`, such as `none`, turns that signal off |
/// | `OTEL_TRACES_SAMPLER`, `OTEL_TRACES_SAMPLER_ARG` | `always_on` | Or `always_off`, `traceidratio`, and their `parentbased_` forms |
/// | `OTEL_BSP_SCHEDULE_DELAY` | 5000 | Between exports of spans |
/// | `OTEL_BSP_MAX_QUEUE_SIZE` | 2048 | |
/// | `OTEL_BSP_MAX_EXPORT_BATCH_SIZE` | 512 | |
/// | `OTEL_METRIC_EXPORT_INTERVAL` | 60000 | Between exports of metrics |
/// | `OTEL_BSP_EXPORT_TIMEOUT`, `OTEL_METRIC_EXPORT_TIMEOUT` | 30000 | The retry timeout |
///
/// Each `OTEL_EXPORTER_OTLP_` variable has a form for one signal, such as `OTEL_EXPORTER_OTLP_TRACES_HEADERS`, which
/// wins over the shared one. A signal's own endpoint is used as it is, with no path added.
///
/// Requests are never compressed and metrics are always cumulative, whatever the variables ask. The variables for
/// certificates and client keys are ignored: give the exporter a `transport:` instead.
public struct OTLPConfiguration: Sendable {
    /// Where and how one kind of telemetry is sent.
    public struct Signal: Sendable {
        /// The whole URL, such as `https://collector.example/v1/traces`.
        public var url: URL

        /// Headers for every request, such as an API key.
        public var headers: [String: Secret<String>]

        /// The time between exports.
        public var interval: Duration

        /// How long one request may take.
        public var requestTimeout: Duration

        /// How long a batch is retried before it is given up.
        public var retryTimeout: Duration
    }

    /// Where spans go, or `nil` to record none.
    public var traces: Signal?

    /// Where metrics go, or `nil` to send none.
    public var metrics: Signal?

    /// Attributes that describe this process, such as `service.name` and `service.version`.
    public var resource: [String: String]

    /// The share of traces to record, from 0 to 1.
    public var sampling: Double

    /// How many spans may wait. When the queue is full, new spans are dropped and counted.
    public var queueCapacity: Int

    /// The most spans in one request. A full batch is sent without waiting for the interval.
    public var batchSize: Int

    /// One for each variable that was ignored. The exporter reports them when it starts.
    let warnings: [OTLPError]

    /// The exporter's own tests replace this, so that they do not really wait.
    package var waitToRetry: @Sendable (Duration) async -> Void = { try? await Task.sleep(for: $0) }

    /// Reads the configuration from the environment.
    ///
    /// A variable whose value cannot be used is treated as unset, and the exporter warns about it when it starts.
    ///
    /// - Parameters:
    ///   - endpoint: The collector's base URL, to which `/v1/traces` and `/v1/metrics` are added. It
    ///     overrides the endpoints in the environment. With neither, it is `http://localhost:4318`.
    ///   - serviceName: The `service.name`, unless the environment gives one.
    ///   - environment: The variables to read. Pass `[:]` to ignore the process's own.
    /// - Throws: If `endpoint` is not an http or https URL.
    public init(
        endpoint: String? = nil,
        serviceName: String = ProcessInfo.processInfo.processName,
        environment: [String: String] = ProcessInfo.processInfo.environment
    ) throws(OTLPError) {
        let variables = EnvironmentReader(environment)
        let base = try endpoint.map { text throws(OTLPError) in try URL(collector: text, from: "The endpoint")
        }
        traces = variables.signal(
            "traces", base: base, interval: variables.interval("OTEL_BSP_SCHEDULE_DELAY") ?? .seconds(5),
            retryTimeout: variables.timeout("OTEL_BSP_EXPORT_TIMEOUT"))
        metrics = variables.signal(
            "metrics", base: base,
            interval: variables.interval("OTEL_METRIC_EXPORT_INTERVAL") ?? .seconds(60),
            retryTimeout: variables.timeout("OTEL_METRIC_EXPORT_TIMEOUT"))
        resource = variables.resource(serviceName: serviceName)
        sampling = variables.sampling()
        queueCapacity = variables.count("OTEL_BSP_MAX_QUEUE_SIZE") ?? 2048
        batchSize = variables.count("OTEL_BSP_MAX_EXPORT_BATCH_SIZE") ?? 512
        warnings = variables.warnings
    }

    func validate() throws(OTLPError) {
        guard (0...1).contains(sampling) else { throw OTLPError("sampling is \(sampling), not from 0 to 1.") }
        guard queueCapacity > 0 else { throw OTLPError("queueCapacity is \(queueCapacity), not above 0.") }
        guard batchSize > 0 else { throw OTLPError("batchSize is \(batchSize), not above 0.") }
        try traces?.validate(as: "traces")
        try metrics?.validate(as: "metrics")
    }
}

extension OTLPConfiguration.Signal {
    fileprivate func validate(as signal: String) throws(OTLPError) {
        _ = try URL(collector: url.absoluteString, from: "\(signal).url")
        let times = [
            ("interval", interval), ("requestTimeout", requestTimeout), ("retryTimeout", retryTimeout),
        ]
        for (name, time) in times where time <= .zero || time > .longestWait {
            throw OTLPError("\(signal).\(name) is \(time). It must be above 0 and at most 24 days.")
        }
        try checkHeaders(headers.mapValues(\.wrappedValue), for: signal)
    }
}

extension Duration {
    /// Stands for "no limit". A far longer sleep would overflow the clock and trap.
    static let longestWait = Duration.milliseconds(Int32.max)
}
