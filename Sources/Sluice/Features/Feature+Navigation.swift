extension Feature {
    /// A line that runs a navigation stack, given the features of its screens.
    ///
    /// ```swift
    /// Feature.stack(\.path) {
    ///     article().lift(Scope(case: Screen.article))
    ///     author().lift(Scope(case: Screen.author))
    /// }
    /// ```
    ///
    /// A screen pushes another by sending ``PushScreen``, and pops itself with `dismiss()`. The feature that has the
    /// stack changes it in a reducer, and reaches its screens by `Scope(each: keyPath)`.
    @inlinable public static func stack<Screen: Sendable>(
        _ keyPath: WritableKeyPath<State, ScreenStack<Screen>> & Sendable,
        @FeatureBuilder<Screen> screens: () -> Feature<Screen> = { .empty }
    ) -> Feature {
        // Inlinable so that the scope is specialised for the screens' type.
        stack(keyPath, lifted: screens().lift(Scope(each: \ScreenStack<Screen>.self)))
    }

    @usableFromInline static func stack<Screen: Sendable>(
        _ keyPath: WritableKeyPath<State, ScreenStack<Screen>> & Sendable,
        lifted screens: Feature<ScreenStack<Screen>>
    ) -> Feature {
        // The stack is a child feature, so that two stacks of one type never take each other's pushes.
        Feature<ScreenStack<Screen>> {
            Reducer<ScreenStack<Screen>> { (stack, action: PushScreen<Screen>) in stack.push(action.screen) }
            PushMiddleware<Screen>()
            screens
        }
        .lift(keyPath)
    }

    /// A line that lets an optional be shown and dismissed, as a sheet or a ``StoreDialog``, given the features of its kinds.
    ///
    /// ```swift
    /// Feature.presenting(\.sheet) {
    ///     editor().lift(Scope(case: Sheet.editor))
    ///     settings().lift(Scope(case: Sheet.settings))
    /// }
    /// Feature.presenting(\.alert)
    /// ```
    ///
    /// It lifts them by `Scope(optional: keyPath)`.
    @inlinable public static func presenting<Content>(
        _ keyPath: WritableKeyPath<State, Content?> & Sendable,
        @FeatureBuilder<Content> content: () -> Feature<Content> = { .empty }
    ) -> Feature {
        content().lift(Scope(optional: keyPath))
    }
}

/// Pushes a screen onto the stack that its sender is in. Sent beside a `dismiss()`, it takes the sender's place.
///
/// From outside a stack, send it through the stack's child: `store.child(\.path).dispatch(PushScreen(screen))`.
/// The feature that holds the stack is outside it too: its middleware sends through `context.child(\.path)`.
public struct PushScreen<Screen: Sendable>: EventProtocol, ActionProtocol {
    /// The state that the screen starts with.
    public let screen: Screen

    /// Creates the message.
    public init(_ screen: Screen) { self.screen = screen }
}

extension PushScreen: Equatable where Screen: Equatable {}
extension PushScreen: Encodable where Screen: Encodable {}
extension PushScreen: Decodable where Screen: Decodable {}

/// A direct line for pushes alone.
private struct PushMiddleware<Screen: Sendable>: EventMiddleware {
    func handle(event: PushScreen<Screen>, context: MiddlewareContext<ScreenStack<Screen>>, next: NextEvent) {
        DirectLineMiddleware().handle(event: event, context: context, next: next)
    }
}
