import SluicePlugins

// Protobuf's JSON mapping with OTLP's changes: ids are hex, and enums are integers.
extension JSON {
    /// The wrapping that requests of both kinds share: one resource with one instrumentation scope.
    static func envelope(of items: [JSON], named name: String, resource: [String: String]) -> JSON {
        let scope: JSON = ["scope": ["name": "sluice"], name.lowercased(): .array(items)]
        let attributes = resource.sorted { $0.key < $1.key }.map { attribute($0.key, $0.value) }
        return [
            "resource\(name)": [["resource": ["attributes": .array(attributes)], "scope\(name)": [scope]]]
        ]
    }

    static func attribute(_ key: String, _ value: String) -> JSON {
        ["key": .string(key), "value": ["stringValue": .string(value)]]
    }

    static func attribute(_ key: String, _ value: Int) -> JSON {
        ["key": .string(key), "value": ["intValue": int64(value)]]
    }

    /// A string, because many JSON readers round a number above 2^53.
    static func int64(_ value: some BinaryInteger) -> JSON {
        .string(String(value))
    }

    static func nanoseconds(_ time: Duration) -> JSON {
        int64(time.inNanoseconds)
    }
}
