import Sluice

extension MiddlewareContext {
    /// Calls `observer` now and after each action, and `onEnd` when the instance or the store has ended.
    package func follow(_ observer: @escaping (State) -> Void, onEnd: @escaping () -> Void = {}) {
        // Only the observer holds it, and the store frees its observers on its own actor.
        let lifetime = Lifetime(onEnd)
        lifetime.subscription = subscribe { state in withExtendedLifetime(lifetime) { observer(state) } }
    }

    /// Calls `observer` now and whenever shared state changes, for as long as the instance lives.
    package func follow(_ shared: SharedState<some Equatable>, _ observer: @escaping () -> Void) {
        let lifetime = Lifetime {}
        lifetime.subscription = subscribe(to: shared) { _ in withExtendedLifetime(lifetime, observer) }
    }
}

private final class Lifetime {
    var subscription: StateSubscription?
    private let onEnd: () -> Void

    init(_ onEnd: @escaping () -> Void) { self.onEnd = onEnd }

    deinit { onEnd() }
}
