extension MetricsSnapshot {
    /// The snapshot in the Prometheus text format.
    ///
    /// Serve it with the content type `text/plain; version=0.0.4; charset=utf-8`.
    ///
    /// | Prometheus name | Type | Labels | Meaning |
    /// |---|---|---|---|
    /// | `sluice_messages_handled_total` | counter | `kind`, `type` | Messages handled, even if middleware did not pass them on |
    /// | `sluice_messages_dropped_total` | counter | `kind`, `type` | Messages dropped from the queue: their effect was cancelled, their instance ended, or their chain ran away |
    /// | `sluice_message_duration_seconds` | histogram | `kind`, `type` | Time in middleware, reducers and subscribers |
    /// | `sluice_reduce_duration_seconds` | histogram | `kind`, `type` | Time in reducers alone, with `timesReducers: true` |
    /// | `sluice_queue_depth` | histogram | | Other messages waiting when a store took one |
    /// | `sluice_effects_running` | gauge | `type` | Effects started and not yet ended |
    /// | `sluice_effects_ended_total` | counter | `type`, `outcome` | Effects `finished`, `failed` or `cancelled` |
    /// | `sluice_effect_duration_seconds` | histogram | `type` | Time from an effect's start to its end |
    ///
    /// `kind` is `event` or `action`. `type` is the type of the message as it was sent. For an effect it is the type of
    /// the message that started it, or `(none)`. In OTLP the names have dots and no suffix, as in
    /// `sluice.message.duration`.
    public var prometheusText: String {
        families.flatMap(\.prometheusLines).map { $0 + "\n" }.joined()
    }
}

extension MetricFamily {
    fileprivate var prometheusLines: [String] {
        let name = name.split(separator: ".").joined(separator: "_") + (unit == "s" ? "_seconds" : "")
        switch points {
        case .counter(let points):
            let name = name + "_total"
            return header(name, type: "counter") + points.map { sample(name, $0.labels, $0.value) }
        case .gauge(let points):
            return header(name, type: "gauge") + points.map { sample(name, $0.labels, $0.value) }
        case .histogram(let points):
            return header(name, type: "histogram") + points.flatMap { samples(name, $0.labels, $0.value) }
        }
    }

    private func header(_ name: String, type: String) -> [String] {
        ["# HELP \(name) \(help)", "# TYPE \(name) \(type)"]
    }

    private func samples(_ name: String, _ labels: Labels, _ histogram: MetricsSnapshot.Histogram) -> [String]
    {
        var lines: [String] = []
        var total = 0
        for (bound, count) in zip(histogram.bounds.map(\.description) + ["+Inf"], histogram.counts) {
            total += count
            lines.append(sample(name + "_bucket", labels + [(key: "le", value: bound)], total))
        }
        return lines + [sample(name + "_sum", labels, histogram.sum), sample(name + "_count", labels, total)]
    }

    private func sample(_ name: String, _ labels: Labels, _ value: some Numeric) -> String {
        let pairs = labels.map { "\($0.key)=\"\(escaped($0.value))\"" }.joined(separator: ",")
        return labels.isEmpty ? "\(name) \(value)" : "\(name){\(pairs)} \(value)"
    }

    private func escaped(_ label: String) -> String {
        let escapes: [Unicode.Scalar: String] = ["\\": #"\\"#, "\"": #"\""#, "\n": #"\n"#]
        return label.unicodeScalars.map { escapes[$0] ?? String($0) }.joined()
    }
}
