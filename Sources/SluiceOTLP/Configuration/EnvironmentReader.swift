import Foundation
import Sluice
import SluicePlugins

/// Reads environment variables by OpenTelemetry's rules: an empty one is unset, a choice ignores case, and a value that
/// cannot be used gets a warning and is treated as unset.
final class EnvironmentReader {
    private let values: [String: String]
    private(set) var warnings: [OTLPError] = []

    init(_ environment: [String: String]) {
        values = environment.mapValues(\.trimmed).filter { !$0.value.isEmpty }
    }

    subscript(name: String) -> String? { values[name] }

    func choice(_ name: String, of choices: [String]) -> String? {
        read(name, expecting: "one of \(choices.joined(separator: ", "))") { text in
            choices.first { $0 == text.lowercased() }
        }
    }

    func count(_ name: String) -> Int? {
        read(name, expecting: "a whole number above 0") { Int($0).flatMap { $0 > 0 ? $0 : nil } }
    }

    func ratio(_ name: String) -> Double? {
        read(name, expecting: "a number from 0 to 1, such as 0.25") { text in
            Double(text).flatMap { (0...1).contains($0) ? $0 : nil }
        }
    }

    func interval(_ name: String) -> Duration? {
        milliseconds(name).map { max($0, .milliseconds(1)) }
    }

    /// A timeout of 0 means no limit.
    func timeout(_ name: String) -> Duration? {
        milliseconds(name).map { $0 == .zero ? .longestWait : $0 }
    }

    func url(_ name: String) -> URL? {
        read(name) { text throws(OTLPError) in try URL(collector: text, from: "It") }
    }

    func pairs(_ name: String) -> [String: String]? { read(name, Self.pairs(in:)) }

    func headers(_ name: String) -> [String: Secret<String>]? {
        read(name) { text throws(OTLPError) in
            let headers = try Self.pairs(in: text)
            try checkHeaders(headers, for: "the collector")
            return headers.mapValues { Secret(wrappedValue: $0) }
        }
    }

    /// Warns about a variable once, although the traces and the metrics may both read it.
    func ignore(_ name: String, reason: String) {
        let warning = OTLPError("\(name) is ignored. \(reason)")
        if !warnings.contains(warning) { warnings.append(warning) }
    }

    private func read<Value>(_ name: String, _ parse: (String) throws(OTLPError) -> Value) -> Value? {
        guard let text = values[name] else { return nil }
        do { return try parse(text) } catch {
            ignore(name, reason: error.description)
            return nil
        }
    }

    private func read<Value>(_ name: String, expecting expected: String, _ parse: (String) -> Value?)
        -> Value?
    {
        guard let text = values[name] else { return nil }
        if let value = parse(text) { return value }
        ignore(name, reason: "It is \(quoted(text)), and must be \(expected).")
        return nil
    }

    private func milliseconds(_ name: String) -> Duration? {
        read(name, expecting: "a whole number of milliseconds") { text in
            UInt64(text).map { min(.milliseconds($0), .longestWait) }
        }
    }

    /// Reads `key=value,key=value`, percent-encoded. An error does not quote the text, which may hold an API key.
    private static func pairs(in text: String) throws(OTLPError) -> [String: String] {
        var pairs: [String: String] = [:]
        for (index, entry) in text.split(separator: ",").enumerated() where !entry.trimmed.isEmpty {
            let parts = entry.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            guard parts.count == 2, !parts[0].trimmed.isEmpty else {
                throw OTLPError("Entry \(index + 1) is not key=value. Write a comma as %2C.")
            }
            guard let key = parts[0].decoded, let value = parts[1].decoded else {
                throw OTLPError("Entry \(index + 1) has a bad % escape. Write a % as %25.")
            }
            pairs[key] = value
        }
        return pairs
    }
}

extension StringProtocol {
    var trimmed: String { trimmingCharacters(in: .whitespacesAndNewlines) }
    fileprivate var decoded: String? { trimmed.removingPercentEncoding }
}
