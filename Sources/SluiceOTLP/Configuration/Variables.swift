import Foundation
import SluicePlugins

/// Environment variables, read by OpenTelemetry's rules: empty means unset, and choices ignore case.
struct Variables {
    private let values: [String: String]

    init(_ environment: [String: String]) {
        values = environment.mapValues(\.trimmed).filter { !$0.value.isEmpty }
    }

    subscript(name: String) -> String? { values[name] }

    func choice(_ name: String, of choices: [String]) throws(OTLPError) -> String? {
        try read(name, expecting: "one of \(choices.joined(separator: ", "))") { text in
            choices.first { $0 == text.lowercased() }
        }
    }

    func count(_ name: String) throws(OTLPError) -> Int? {
        try read(name, expecting: "a whole number above 0") { Int($0).flatMap { $0 > 0 ? $0 : nil } }
    }

    func ratio(_ name: String) throws(OTLPError) -> Double? {
        try read(name, expecting: "a number from 0 to 1, such as 0.25") { text in
            Double(text).flatMap { (0...1).contains($0) ? $0 : nil }
        }
    }

    func interval(_ name: String) throws(OTLPError) -> Duration? {
        try milliseconds(name).map { max($0, .milliseconds(1)) }
    }

    /// A timeout of 0 means no limit.
    func timeout(_ name: String) throws(OTLPError) -> Duration? {
        try milliseconds(name).map { $0 == .zero ? .longestWait : $0 }
    }

    func url(_ name: String) throws(OTLPError) -> URL? {
        guard let text = values[name] else { return nil }
        return try URL(collector: text, from: name)
    }

    /// Reads `key=value,key=value`, percent-encoded. An error does not quote it, as it may hold an API key.
    func pairs(_ name: String) throws(OTLPError) -> [String: String]? {
        guard let text = values[name] else { return nil }
        var pairs: [String: String] = [:]
        for (index, entry) in text.split(separator: ",").enumerated() where !entry.trimmed.isEmpty {
            let parts = entry.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            guard parts.count == 2, !parts[0].trimmed.isEmpty else {
                throw OTLPError("Entry \(index + 1) of \(name) is not key=value. Write a comma as %2C.")
            }
            guard let key = parts[0].decoded, let value = parts[1].decoded else {
                throw OTLPError("Entry \(index + 1) of \(name) has a bad % escape. Write a % as %25.")
            }
            pairs[key] = value
        }
        return pairs
    }

    func read<Value>(
        _ name: String, expecting expected: String, _ parse: (String) -> Value?
    ) throws(OTLPError) -> Value? {
        guard let text = values[name] else { return nil }
        guard let value = parse(text) else {
            throw OTLPError("\(name) is \(quoted(text)). It must be \(expected).")
        }
        return value
    }

    private func milliseconds(_ name: String) throws(OTLPError) -> Duration? {
        try read(name, expecting: "a whole number of milliseconds") { text in
            UInt64(text).map { min(.milliseconds($0), .longestWait) }
        }
    }
}

extension StringProtocol {
    var trimmed: String { trimmingCharacters(in: .whitespacesAndNewlines) }
    fileprivate var decoded: String? { trimmed.removingPercentEncoding }
}
