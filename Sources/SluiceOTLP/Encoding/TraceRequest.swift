import SluicePlugins

/// An `ExportTraceServiceRequest`.
struct TraceRequest {
    let spans: [TraceSpan]
    let resource: [String: String]

    private static let internalKind: JSON = 1
    private static let errorStatus: JSON = 2

    var json: JSON {
        .envelope(of: spans.map(json), named: "Spans", resource: resource)
    }

    private func json(_ span: TraceSpan) -> JSON {
        JSON(omittingNil: [
            "traceId": .string(span.context.traceID),
            "spanId": .string(span.context.spanID),
            "parentSpanId": span.parent.map { .string($0.spanID) },
            "name": .string(span.name),
            "kind": Self.internalKind,
            "startTimeUnixNano": .nanoseconds(span.start),
            "endTimeUnixNano": .nanoseconds(span.start + span.duration),
            "attributes": .array(span.attributes.sorted { $0.key < $1.key }.map(attribute)),
            "status": span.error.map { ["code": Self.errorStatus, "message": .string($0)] },
        ])
    }

    private func attribute(key: String, value: TraceSpan.Value) -> JSON {
        value.integer.map { .attribute(key, $0) } ?? .attribute(key, value.description)
    }
}
