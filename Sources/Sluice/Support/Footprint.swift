/// The bytes of a state that a reducer may write or a subscriber reads.
///
/// A subscriber whose footprint overlaps no reducer of an action cannot have anything new to see.
@usableFromInline
struct Footprint: Sendable {
    private var start: Int
    private var end: Int
    /// False behind a computed property, whose bytes lie nowhere in particular.
    private(set) var isExact = true

    static let whole = Footprint(start: 0, end: .max)

    func overlaps(_ other: Footprint) -> Bool { start < other.end && other.start < end }

    /// The footprint of a part of the value that has this one.
    func narrowed<Whole, Part>(to keyPath: KeyPath<Whole, Part>?) -> Footprint {
        guard isExact, let offset = keyPath.flatMap(MemoryLayout<Whole>.offset(of:)) else {
            return Footprint(start: start, end: end, isExact: false)
        }
        return Footprint(start: start + offset, end: start + offset + MemoryLayout<Part>.size)
    }

    /// This footprint of a part, as seen from the whole.
    func widened<Whole, Part>(by keyPath: KeyPath<Whole, Part>?) -> Footprint {
        guard let offset = keyPath.flatMap(MemoryLayout<Whole>.offset(of:)) else { return .whole }
        return Footprint(start: offset + start, end: offset + min(end, MemoryLayout<Part>.size))
    }
}
