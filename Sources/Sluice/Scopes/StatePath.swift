/// The way from an instance's state to a part of it, in a form that can be compared.
///
/// Unchecked because a key path is immutable, and these are only ever compared, joined and printed.
struct StatePath: Hashable, @unchecked Sendable {
    private enum Step: Hashable {
        case keyPath(AnyKeyPath)
        /// Closures cannot be compared, so a lens is equal only to itself and its copies.
        case lens(UInt64)
    }

    private var steps: [Step] = []

    static let whole = StatePath()
    static func newLens() -> StatePath { StatePath(steps: [.lens(uniqueNumber())]) }

    var isWhole: Bool { steps.isEmpty }
    var crossesLens: Bool { steps.contains { if case .lens = $0 { true } else { false } } }

    /// The key path that comes after the last lens.
    var lastKeyPath: AnyKeyPath? { if case .keyPath(let keyPath) = steps.last { keyPath } else { nil } }

    func appending(_ other: StatePath) -> StatePath {
        if isWhole { return other }
        guard case .keyPath(let next) = other.steps.first, let joined = lastKeyPath?.appending(path: next)
        else {
            return StatePath(steps: steps + other.steps)
        }
        return StatePath(steps: steps.dropLast() + [.keyPath(joined)] + other.steps.dropFirst())
    }
}

extension StatePath {
    init(_ keyPath: AnyKeyPath) { steps = [.keyPath(keyPath)] }
}
