import Foundation
import Sluice

/// The two kinds of telemetry, with the names and defaults that the specification gives them.
struct SignalKind {
    let name: String
    let intervalVariable: String
    let defaultInterval: Duration
    let retryTimeoutVariable: String

    static let traces = SignalKind(
        name: "traces", intervalVariable: "OTEL_BSP_SCHEDULE_DELAY", defaultInterval: .seconds(5),
        retryTimeoutVariable: "OTEL_BSP_EXPORT_TIMEOUT")

    static let metrics = SignalKind(
        name: "metrics", intervalVariable: "OTEL_METRIC_EXPORT_INTERVAL", defaultInterval: .seconds(60),
        retryTimeoutVariable: "OTEL_METRIC_EXPORT_TIMEOUT")

    fileprivate func variable(_ setting: String) -> String {
        "OTEL_EXPORTER_OTLP_\(name.uppercased())_\(setting)"
    }
}

extension Variables {
    func signal(_ kind: SignalKind, base: URL?) throws(OTLPError) -> OTLPConfiguration.Signal? {
        guard try isEnabled(kind) else { return nil }
        // A collector takes JSON on the same port and path as protobuf, but not on its gRPC port.
        _ = try choice(variable("PROTOCOL", for: kind), of: ["http/json", "http/protobuf"])
        for name in ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"].map({ variable($0, for: kind) })
        where self[name] != nil {
            throw OTLPError("\(name) is not supported. Unset it, and give the exporter your own transport.")
        }
        return try OTLPConfiguration.Signal(
            url: url(of: kind, base: base),
            headers: (pairs(variable("HEADERS", for: kind)) ?? [:]).mapValues { Secret(wrappedValue: $0) },
            interval: interval(kind.intervalVariable) ?? kind.defaultInterval,
            requestTimeout: timeout(variable("TIMEOUT", for: kind)) ?? .seconds(10),
            retryTimeout: timeout(kind.retryTimeoutVariable) ?? .seconds(30))
    }

    func resource(serviceName: String) throws(OTLPError) -> [String: String] {
        var resource = [
            "service.name": serviceName,
            // Without it, a backend would take the counters of two processes for one that keeps resetting.
            "service.instance.id": UUID().uuidString.lowercased(),
            "telemetry.sdk.name": "sluice",
            "telemetry.sdk.language": "swift",
        ]
        resource.merge(try pairs("OTEL_RESOURCE_ATTRIBUTES") ?? [:]) { _, given in given }
        if let name = self["OTEL_SERVICE_NAME"] { resource["service.name"] = name }
        return resource
    }

    func sampling() throws(OTLPError) -> Double {
        let samplers = ["always_on", "always_off", "traceidratio"].flatMap { [$0, "parentbased_" + $0] }
        let sampler = try choice("OTEL_TRACES_SAMPLER", of: samplers) ?? "always_on"
        if sampler.hasSuffix("traceidratio") { return try ratio("OTEL_TRACES_SAMPLER_ARG") ?? 1 }
        return sampler.hasSuffix("always_on") ? 1 : 0
    }

    private func isEnabled(_ kind: SignalKind) throws(OTLPError) -> Bool {
        guard try choice("OTEL_SDK_DISABLED", of: ["true", "false"]) != "true" else { return false }
        let name = "OTEL_\(kind.name.uppercased())_EXPORTER"
        guard let exporters = self[name] else { return true }
        return exporters.split(separator: ",").contains { $0.trimmed.lowercased() == "otlp" }
    }

    private func url(of kind: SignalKind, base: URL?) throws(OTLPError) -> URL {
        if base == nil, let whole = try url(kind.variable("ENDPOINT")) { return whole }
        var base = base
        if base == nil { base = try url("OTEL_EXPORTER_OTLP_ENDPOINT") }
        return (base ?? Self.defaultEndpoint).appending(components: "v1", kind.name)
    }

    /// The variable for this signal alone if that is set, and otherwise the one for both.
    private func variable(_ setting: String, for kind: SignalKind) -> String {
        self[kind.variable(setting)] != nil ? kind.variable(setting) : "OTEL_EXPORTER_OTLP_\(setting)"
    }

    private static let defaultEndpoint = URL(string: "http://localhost:4318")!
}
