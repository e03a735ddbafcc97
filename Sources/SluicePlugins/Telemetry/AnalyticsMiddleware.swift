import Sluice

/// Tells your own tracker about chosen events, so that no view or feature has to.
///
/// ```swift
/// AnalyticsMiddleware(to: tracker.log) { (event: CartEvent, cart: Cart) in
///     switch event {
///     case .checkOut: Metric(name: "checkout", items: cart.items.count)
///     case .scrolled: nil
///     }
/// }
/// ```
///
/// It sees the events that reach its place in the pipeline, and passes every one on.
public struct AnalyticsMiddleware<State, HandledEvent>: EventMiddleware {
    private let track: (HandledEvent, State) -> Void

    /// Creates middleware that maps events to entries for a tracker.
    ///
    /// - Parameters:
    ///   - tracker: Takes each entry, on the store's actor. It gets nothing but what `entry` returns.
    ///   - entry: The entry for an event, or `nil` to leave it out. The state is the one that the user
    ///     acted on, before any action that the event leads to.
    public init<Entry>(
        to tracker: @escaping (Entry) -> Void, _ entry: @escaping (HandledEvent, State) -> Entry?
    ) {
        track = { event, state in entry(event, state).map(tracker) }
    }

    /// Tracks the event if it has an entry, and passes it on.
    public func handle(event: HandledEvent, context: MiddlewareContext<State>, next: NextEvent) {
        track(event, context.state)
        if let event = event as? any EventProtocol { next(event) }
    }
}
