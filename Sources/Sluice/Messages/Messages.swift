/// Something that happened, usually what the user did: `didTapSave`.
///
/// Events go to middleware, which decides what they mean. Reducers never see them.
public protocol EventProtocol: Sendable {}

/// A change that the state must undergo: `setTitle("Up")`.
///
/// Actions pass through middleware to the reducers. Views cannot send them.
public protocol ActionProtocol: Sendable {}
