infix operator <> : AdditionPrecedence

/// A type whose values combine, in order, into one of the same type.
///
/// `<>` is associative, ``empty`` is its identity, and neither operand changes.
public protocol Monoid {
    /// The value that changes nothing when combined.
    static var empty: Self { get }

    /// Combines two values: `lhs` first, then `rhs`.
    static func <> (lhs: Self, rhs: Self) -> Self
}
