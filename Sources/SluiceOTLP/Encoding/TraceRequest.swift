import SluicePlugins

extension JSON {
    private static let internalKind: JSON = 1
    private static let errorStatus: JSON = 2

    /// An `ExportTraceServiceRequest`.
    static func traceRequest(_ spans: [TraceSpan], resource: [String: String]) -> JSON {
        envelope(of: spans.map(span), named: "Spans", resource: resource)
    }

    private static func span(_ span: TraceSpan) -> JSON {
        JSON(omittingNil: [
            "traceId": .string(span.context.traceID),
            "spanId": .string(span.context.spanID),
            "parentSpanId": span.parent.map { .string($0.spanID) },
            "name": .string(span.name),
            "kind": internalKind,
            "startTimeUnixNano": .nanoseconds(span.start),
            "endTimeUnixNano": .nanoseconds(span.start + span.duration),
            "attributes": .array(span.attributes.sorted { $0.key < $1.key }.map(attribute(key:value:))),
            "status": span.error.map { ["code": errorStatus, "message": .string($0)] },
        ])
    }

    private static func attribute(key: String, value: TraceSpan.Value) -> JSON {
        value.integer.map { .attribute(key, $0) } ?? .attribute(key, value.description)
    }
}
