import Sluice
import SluicePlugins

/// The pieces that failures are written from.
enum Text {
    private static let printer = ValuePrinter(payloads: .shown, maxDepth: 8, maxWidth: 20, maxLength: 1_000)

    /// The value, with the types that its own is nested in, since every feature has an `Action`.
    static func value(_ value: Any) -> String {
        let text = printer.describe(value)
        let short = "\(type(of: value))"
        let full = MessageName(type: type(of: value)).typeName
        return text.hasPrefix(short) && !text.hasPrefix(full) ? full + text.dropFirst(short.count) : text
    }

    static func diff<Value>(from old: Value, to new: Value) -> [String] {
        let diff = printer.diff(from: old, to: new, maxChanges: 40)
        return diff.changes.map(\.description) + (diff.isTruncated ? ["… and more"] : [])
    }

    /// Seconds, with no zeros at the end: `0.3 s`.
    static func time(_ duration: Duration, digits: Int = 18) -> String {
        if duration < .zero { return "-" + time(.zero - duration) }
        let (seconds, attoseconds) = duration.components
        var fraction = String(1_000_000_000_000_000_000 + attoseconds).dropFirst().prefix(digits)
        while fraction.last == "0" { fraction.removeLast() }
        return fraction.isEmpty ? "\(seconds) s" : "\(seconds).\(fraction) s"
    }

    static func address(_ address: InstanceAddress) -> String {
        if address.isRoot { return "the root" }
        return address.steps.map { step in step.id.map { "\(step.scope)[\(value($0))]" } ?? step.scope }
            .joined(separator: "/")
    }

    /// The name of a message, with how it was sent.
    static func message(_ name: String, from sender: InstanceAddress, isBroadcast: Bool = false) -> String {
        (isBroadcast ? "a broadcast of " : "") + name + (sender.isRoot ? "" : " from \(address(sender))")
    }

    /// The file without its module, and the line.
    static func site(_ site: CallSite) -> String {
        "\(site.fileID.split(separator: "/").last ?? ""):\(site.line)"
    }

    static func count(_ number: Int, _ noun: String) -> String {
        "\(number) \(noun)\(number == 1 ? "" : "s")"
    }

    /// A heading with indented lines beneath it, or nothing if there are no lines.
    static func section(_ heading: String, _ lines: [String]) -> [String] {
        lines.isEmpty ? [] : [heading] + lines.map { "    " + $0 }
    }

    /// The lines, without their middle if there are more than `limit`.
    static func abridged(_ lines: [String], to limit: Int) -> [String] {
        guard lines.count > limit else { return lines }
        let (head, tail) = (limit / 4, limit - limit / 4)
        return lines.prefix(head) + ["… \(lines.count - limit) more"] + lines.suffix(tail)
    }

    /// Lines that each begin with a time, right-aligned. Jitter gives times too long to read, so they are cut.
    static func timeline(_ rows: [(time: Duration, text: String)]) -> [String] {
        let times = rows.map { time($0.time, digits: 6) }
        let width = times.map(\.count).max() ?? 0
        return zip(times, rows).map { String(repeating: " ", count: width - $0.count) + "\($0)  \($1.text)" }
    }

    static func lines(_ parts: [String]...) -> String { parts.joined().joined(separator: "\n") }
}

/// Whether two values are the same: by `==` where they have it, and otherwise property by property.
func areSame(_ lhs: Any, _ rhs: Any) -> Bool { !ValueDiff.differs(lhs, rhs) }
