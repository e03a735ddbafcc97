/// Something that happened, usually what the user did: `didTapSave`.
///
/// Events go to middleware, which decides what they mean. Reducers never see them.
public protocol EventProtocol: Sendable {}

/// A change that the state must undergo: `setTitle("Up")`.
///
/// Actions pass through middleware to the reducers. Views cannot send them.
public protocol ActionProtocol: Sendable {}

/// Whether a message is an event or an action.
public enum MessageKind: String, Sendable {
    /// An ``EventProtocol``.
    case event
    /// An ``ActionProtocol``.
    case action
}

/// A message of either kind, where both must keep one order.
enum Message: Sendable {
    case event(any EventProtocol)
    case action(any ActionProtocol)
}
