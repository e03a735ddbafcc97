import Foundation

/// What the specification's variables mean.
extension EnvironmentReader {
    /// Nil if the signal is turned off. Its variables are then not read, so they give no warning.
    func signal(
        _ signal: String, base: URL?, interval: @autoclosure () -> Duration,
        retryTimeout: @autoclosure () -> Duration?
    ) -> OTLPConfiguration.Signal? {
        /// The variable for this signal alone, and then the one that both signals share, each read only if it is needed.
        func variables(_ setting: String) -> LazySequence<[String]> {
            ["OTEL_EXPORTER_OTLP_\(signal.uppercased())_\(setting)", "OTEL_EXPORTER_OTLP_\(setting)"].lazy
        }
        guard isEnabled(signal) else { return nil }
        // A collector takes JSON on the same port and path as protobuf, so this is read only for its warning.
        _ = variables("PROTOCOL").first { choice($0, of: ["http/json", "http/protobuf"]) != nil }
        for name in ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"].flatMap(variables)
        where self[name] != nil {
            ignore(name, reason: "To use certificates of your own, give the exporter a transport.")
        }
        return OTLPConfiguration.Signal(
            url: url(of: signal, base: base),
            headers: variables("HEADERS").compactMap(headers).first ?? [:],
            interval: interval(),
            requestTimeout: variables("TIMEOUT").compactMap(timeout).first ?? .seconds(10),
            retryTimeout: retryTimeout() ?? .seconds(30))
    }

    func resource(serviceName: String) -> [String: String] {
        var resource = [
            "service.name": serviceName,
            // Without it, a backend would take the counters of two processes for one that keeps resetting.
            "service.instance.id": UUID().uuidString.lowercased(),
            "telemetry.sdk.name": "sluice",
            "telemetry.sdk.language": "swift",
        ]
        resource.merge(pairs("OTEL_RESOURCE_ATTRIBUTES") ?? [:]) { _, given in given }
        if let name = self["OTEL_SERVICE_NAME"] { resource["service.name"] = name }
        return resource
    }

    func sampling() -> Double {
        let samplers = ["always_on", "always_off", "traceidratio"].flatMap { [$0, "parentbased_" + $0] }
        let sampler = choice("OTEL_TRACES_SAMPLER", of: samplers) ?? "always_on"
        if sampler.hasSuffix("traceidratio") { return ratio("OTEL_TRACES_SAMPLER_ARG") ?? 1 }
        return sampler.hasSuffix("always_on") ? 1 : 0
    }

    private func isEnabled(_ signal: String) -> Bool {
        guard choice("OTEL_SDK_DISABLED", of: ["true", "false"]) != "true" else { return false }
        guard let exporters = self["OTEL_\(signal.uppercased())_EXPORTER"] else { return true }
        return exporters.split(separator: ",").contains { $0.trimmed.lowercased() == "otlp" }
    }

    private func url(of signal: String, base: URL?) -> URL {
        if base == nil, let whole = url("OTEL_EXPORTER_OTLP_\(signal.uppercased())_ENDPOINT") { return whole }
        let base = base ?? url("OTEL_EXPORTER_OTLP_ENDPOINT") ?? Self.defaultEndpoint
        return base.appending(components: "v1", signal)
    }

    private static let defaultEndpoint = URL(string: "http://localhost:4318")!
}
