/// One named metric with its labelled values. Every output format is written from these, so all agree.
package struct MetricFamily {
    package typealias Labels = [(key: String, value: String)]

    package enum Points {
        case counter([(labels: Labels, value: Int)])
        case gauge([(labels: Labels, value: Int)])
        case histogram([(labels: Labels, value: MetricsSnapshot.Histogram)])
    }

    /// The name in OpenTelemetry's style: dotted, with no unit.
    package let name: String
    /// The unit in UCUM: `s`, or the thing counted in braces.
    package let unit: String
    package let help: String
    package let points: Points

    var isEmpty: Bool {
        switch points {
        case .counter(let points), .gauge(let points): points.isEmpty
        case .histogram(let points): points.isEmpty
        }
    }
}

extension MetricsSnapshot {
    /// The metrics that have a value, in a fixed order.
    package var families: [MetricFamily] {
        (messageFamilies + effectFamilies).filter { !$0.isEmpty }
    }

    private var messageFamilies: [MetricFamily] {
        let actions = labelled(actions, after: [("kind", "action")])
        let all = labelled(events, after: [("kind", "event")]) + actions
        return [
            MetricFamily(
                name: "sluice.messages.handled", unit: "{message}", help: "Messages handled.",
                points: .counter(all.map { ($0.labels, $0.value.handled) })),
            MetricFamily(
                name: "sluice.messages.dropped", unit: "{message}", help: "Messages dropped.",
                points: .counter(all.map { ($0.labels, $0.value.dropped) })),
            MetricFamily(
                name: "sluice.message.duration", unit: "s",
                help: "Time that a message took in middleware, reducers and subscribers.",
                points: .histogram(all.map { ($0.labels, $0.value.duration) })),
            MetricFamily(
                name: "sluice.reduce.duration", unit: "s", help: "Time that an action took in reducers.",
                points: .histogram(actions.map { ($0.labels, $0.value.reducing) }.filter { $1.count > 0 })),
            MetricFamily(
                name: "sluice.queue.depth", unit: "{message}",
                help: "Other messages waiting when a store took one.",
                points: .histogram([([], queueDepth)])),
        ]
    }

    private var effectFamilies: [MetricFamily] {
        let effects = labelled(effects)
        let outcomes = effects.flatMap { labels, effects in
            [("finished", effects.finished), ("failed", effects.failed), ("cancelled", effects.cancelled)]
                .map { outcome, count in (labels: labels + [(key: "outcome", value: outcome)], value: count) }
        }
        return [
            MetricFamily(
                name: "sluice.effects.running", unit: "{effect}", help: "Effects started and not yet ended.",
                points: .gauge(effects.map { ($0.labels, $0.value.running) })),
            MetricFamily(
                name: "sluice.effects.ended", unit: "{effect}", help: "Effects ended, by outcome.",
                points: .counter(outcomes)),
            MetricFamily(
                name: "sluice.effect.duration", unit: "s", help: "Time from an effect's start to its end.",
                points: .histogram(effects.map { ($0.labels, $0.value.duration) })),
        ]
    }

    private func labelled<Value>(
        _ byType: [String: Value], after labels: MetricFamily.Labels = []
    ) -> [(labels: MetricFamily.Labels, value: Value)] {
        byType.sorted { $0.key < $1.key }.map { (labels + [(key: "type", value: $0.key)], $0.value) }
    }
}
