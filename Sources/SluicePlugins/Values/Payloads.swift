/// Whether an output may carry the user's data. Every plugin takes this one setting, and hides by default.
public enum Payloads: Sendable {
    /// Only the names of types, cases and properties, and positions in lists. No value, id or dictionary key.
    case hidden

    /// Values too, except those wrapped in a `Secret`.
    case shown
}
