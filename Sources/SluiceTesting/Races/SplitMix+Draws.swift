import Sluice

extension SplitMix {
    /// Not `Int.random`, whose method may change between releases of Swift and take old seeds with it.
    mutating func next<Bound: BinaryInteger>(below bound: Bound) -> Bound {
        Bound(next().multipliedFullWidth(by: UInt64(bound)).high)
    }

    /// Whole milliseconds from the lower end. An even spread would hardly ever give the ties that races need.
    mutating func duration(in range: ClosedRange<Duration>) -> Duration {
        // On a watch, an `Int` holds only 24 days of milliseconds.
        let span = Int64(min((range.upperBound - range.lowerBound) / .milliseconds(1), 1e15))
        return switch next(below: 8) {
        case 0: range.lowerBound
        case 1: range.upperBound
        case 2, 3: range.lowerBound + .milliseconds(next(below: span / 10 + 1))
        default: range.lowerBound + .milliseconds(next(below: span + 1))
        }
    }
}
