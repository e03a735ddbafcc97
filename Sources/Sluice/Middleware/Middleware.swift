/// Passes an event on to the rest of the pipeline. It cannot be kept for later: use the context for that.
public typealias NextEvent = (any EventProtocol) -> Void

/// Passes an action on to the rest of the pipeline and the reducers. When it returns, the context has the new state.
public typealias NextAction = (any ActionProtocol) -> Void

/// A stage of a store's pipeline. Adopt ``EventMiddleware``, ``ActionMiddleware`` or both.
///
/// Middleware runs on the store's actor, one message at a time, so it needs no locks.
public protocol Middleware<State> {
    /// The state that it reads.
    associatedtype State

    /// Called once, when the store or the instance begins. What it sends is handled after all middleware is in place.
    func start(context: MiddlewareContext<State>)

    /// The value to install, asked for each time that its pipeline is put into a store or an instance.
    ///
    /// The default is the middleware itself. One that keeps notes of its own can return a fresh copy, so that one
    /// pipeline serves many stores.
    func forNewInstance() -> Self

    /// Supplied by ``EventMiddleware``. Do not implement it.
    @_documentation(visibility: internal) var eventRole: MiddlewareRole<State>? { get }
    /// Supplied by ``ActionMiddleware``. Do not implement it.
    @_documentation(visibility: internal) var actionRole: MiddlewareRole<State>? { get }
    /// Supplied by ``MonitoringMiddleware``. Do not implement it.
    @_documentation(visibility: internal) var monitorRole: MiddlewareRole<State>? { get }
}

extension Middleware {
    /// Returns the middleware itself.
    public func forNewInstance() -> Self { self }
}

/// Middleware that decides what events mean.
///
/// The type of `event` in your `handle` chooses what it receives: a concrete type, `any EventProtocol` for every event,
/// or `any Tracked & EventProtocol` for a family.
public protocol EventMiddleware<State>: Middleware {
    // Restated here and in the other refinements, so that the compiler infers it from their requirements.
    /// The state that it reads.
    associatedtype State
    /// The type of event that it takes.
    associatedtype HandledEvent

    /// Handles an event. Call `next` with it, with others in its place, or not at all.
    func handle(event: HandledEvent, context: MiddlewareContext<State>, next: NextEvent)
}

/// Middleware that sees actions before the reducers do.
///
/// The type of `action` in your `handle` chooses what it receives, as for ``EventMiddleware``.
public protocol ActionMiddleware<State>: Middleware {
    /// The state that it reads.
    associatedtype State
    /// The type of action that it takes.
    associatedtype HandledAction

    /// Handles an action. Call `next` with it, with others in its place, or not at all.
    func handle(action: HandledAction, context: MiddlewareContext<State>, next: NextAction)
}

extension EventMiddleware {
    /// Does nothing.
    public func start(context: MiddlewareContext<State>) {}
}

extension ActionMiddleware {
    /// Does nothing.
    public func start(context: MiddlewareContext<State>) {}
}

extension ActionMiddleware where Self: EventMiddleware {
    /// Does nothing.
    public func start(context: MiddlewareContext<State>) {}
}
