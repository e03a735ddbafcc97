import Foundation
import MoviesFeature

/// The text that was given for an option, read as what that option needs.
struct OptionValue {
    let option: String
    let text: String

    func path() throws(UsageError) -> String {
        guard !text.isEmpty else { throw needs("a file") }
        return text
    }

    func strategy() throws(UsageError) -> SaveStrategy {
        guard let strategy = SaveStrategy(rawValue: text) else {
            throw needs("one of " + SaveStrategy.allCases.map(\.rawValue).joined(separator: ", "))
        }
        return strategy
    }

    func number(in range: ClosedRange<Double>, _ unit: String) throws(UsageError) -> Double {
        guard let number = Double(text), range.contains(number) else {
            throw needs("\(unit) from \(Int(range.lowerBound)) to \(Int(range.upperBound))")
        }
        return number
    }

    func url() throws(UsageError) -> URL {
        guard let url = URL(string: text), ["http", "https"].contains(url.scheme),
            url.host()?.isEmpty == false
        else { throw needs("a URL that starts with http:// or https://") }
        return url
    }

    /// The exporter adds each signal's path, so one that the user has added is taken off.
    func collector() throws(UsageError) -> URL {
        let url = try url()
        let namesSignal = [["v1", "traces"], ["v1", "metrics"]].contains(url.pathComponents.suffix(2))
        return namesSignal ? url.deletingLastPathComponent().deletingLastPathComponent() : url
    }

    private func needs(_ expected: String) -> UsageError {
        UsageError("\(option) needs \(expected)", found: text)
    }
}
