/// Turns any value into one short, safe line, and any two values into a list of what changed.
///
/// The logger and the test kit print with this, and so can a plugin of your own:
///
/// ```swift
/// let printer = ValuePrinter(payloads: .shown)
/// printer.describe(movie)             // Movie(id: 3, title: "Up", watched: false)
/// printer.diff(from: old, to: new)    // ~ movies[3].watched: false → true
/// ```
///
/// Values are read through `Mirror`, never through their own `description`. A `Secret` is always masked.
/// Control characters, line separators and bidirectional overrides are escaped.
///
/// A class is read without taking its locks. If other threads change one that is in a message, wrap it in a `Secret` or
/// give it an empty `customMirror`.
public struct ValuePrinter: Sendable {
    /// Whether values are printed, or only names.
    public var payloads: Payloads

    /// How many levels of a value are opened, up to 100.
    public var maxDepth: Int

    /// How many elements of a collection are printed.
    public var maxWidth: Int

    /// The longest text for one value, in Unicode scalars, before the `…` that marks a cut.
    /// No one string inside a value takes more than half.
    public var maxLength: Int

    /// Creates a printer. The default limits suit a line of a log.
    public init(payloads: Payloads = .hidden, maxDepth: Int = 6, maxWidth: Int = 10, maxLength: Int = 400) {
        self.payloads = payloads
        self.maxDepth = maxDepth
        self.maxWidth = maxWidth
        self.maxLength = maxLength
    }

    /// The value on one line. With payloads hidden, that is the name of its type and, for an enum, of its case.
    public func describe(_ value: Any) -> String {
        describe(value, typeName: "\(type(of: value))")
    }

    func describe(_ value: Any, typeName: String) -> String {
        var writer = ValueWriter(self)
        writer.writeRoot(value, typeName: typeName)
        return writer.text
    }

    /// A value inside another, whose case needs no name of its type. The caller hides it if payloads are hidden.
    func describe(part: Any) -> String {
        var writer = ValueWriter(self)
        writer.write(part)
        return writer.text
    }

    /// What changed between two values, which need not be `Equatable`.
    ///
    /// Structs that are `Identifiable` are matched by id, and others so that an insertion is one change.
    ///
    /// Where a value has `==`, that decides, except that a NaN equals a NaN. Other values are compared property by
    /// property, or by their bytes if they show no properties. Closures always count as equal, and so does an object
    /// with itself: a change made to an object in place cannot be seen.
    ///
    /// Beyond 32 edits, elements that have no id are matched by position.
    public func diff<Value>(from old: Value, to new: Value, maxChanges: Int = 20) -> ValueDiff {
        var differ = Differ(printer: self, maxChanges: max(maxChanges, 0))
        differ.compare(old, new, at: Differ.Path())
        return differ.diff
    }
}
