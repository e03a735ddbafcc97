/// What the user sees, and may do, while a mark is being saved.
package enum SaveStrategy: String, CaseIterable, Codable, Sendable {
    /// The mark changes at once, and changes back if the save fails.
    case optimistic
    /// The mark changes when the service has saved it.
    case pessimistic
    /// The film shows that it is being saved, and ignores taps meanwhile.
    case inProgress = "in-progress"
}
