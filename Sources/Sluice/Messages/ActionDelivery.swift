/// What decides who gets an action, besides its type and its sender. A replay needs it to do as the store did.
public struct ActionDelivery: Hashable, Codable, Sendable {
    /// Whether the action went to its sender and to every feature beneath.
    public internal(set) var isBroadcast = false
    /// The depth of the highest instance that may take it. It is above zero for what a feature sent to a child.
    var top = 0
    /// Whether `from:` reducers were passed over, because the sender had ended and another instance had taken its id.
    var isSenderReplaced = false
    /// The depth from which reducers were passed over, because the sender had ended and had a successor there.
    var replacedDepth: Int?
    /// For a dismissal: how many screens at the top of the stack stayed, because they were pushed while it waited.
    var sparedScreens: Int?
    /// The features that a broadcast did not reach after all, numbered from zero, parents first.
    var skipped: [Int] = []

    /// The delivery of nearly every action: from its sender upwards.
    public static let upwards = ActionDelivery()
}
