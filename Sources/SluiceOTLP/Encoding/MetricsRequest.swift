import SluicePlugins

/// An `ExportMetricsServiceRequest`. Its values are cumulative, so the next request makes up for a lost one.
struct MetricsRequest {
    let snapshot: MetricsSnapshot
    /// When counting began, as the time since 1970.
    let start: Duration
    /// When the snapshot was taken, as the time since 1970.
    let time = Duration.since1970

    private static let cumulative: JSON = 2

    func json(resource: [String: String]) -> JSON {
        .envelope(of: snapshot.families.map(metric), named: "Metrics", resource: resource)
    }

    private func metric(_ family: MetricFamily) -> JSON {
        let (key, data) = data(family.points)
        return [
            "name": .string(family.name), "description": .string(family.help), "unit": .string(family.unit),
            key: data,
        ]
    }

    private func data(_ points: MetricFamily.Points) -> (key: String, value: JSON) {
        switch points {
        case .counter(let points):
            let points = JSON.array(points.map(number))
            return (
                "sum", ["dataPoints": points, "aggregationTemporality": Self.cumulative, "isMonotonic": true]
            )
        case .gauge(let points):
            return ("gauge", ["dataPoints": .array(points.map(number))])
        case .histogram(let points):
            let points = JSON.array(points.map(histogram))
            return ("histogram", ["dataPoints": points, "aggregationTemporality": Self.cumulative])
        }
    }

    private func number(_ labels: MetricFamily.Labels, _ value: Int) -> JSON {
        point(labels, ["asInt": .int64(value)])
    }

    private func histogram(_ labels: MetricFamily.Labels, _ histogram: MetricsSnapshot.Histogram) -> JSON {
        point(
            labels,
            [
                "count": .int64(histogram.count),
                "sum": JSON(histogram.sum),
                "bucketCounts": .array(histogram.counts.map(JSON.int64)),
                "explicitBounds": .array(histogram.bounds.map { JSON($0) }),
            ])
    }

    private func point(_ labels: MetricFamily.Labels, _ values: KeyValuePairs<String, JSON>) -> JSON {
        let shared: KeyValuePairs<String, JSON> = [
            "attributes": .array(labels.map { .attribute($0.key, $0.value) }),
            "startTimeUnixNano": .nanoseconds(start),
            "timeUnixNano": .nanoseconds(time),
        ]
        return .object([shared, values].joined().map(JSON.Member.init))
    }
}
