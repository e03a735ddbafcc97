import Sluice
import SluicePlugins

/// A stand-in for a store, for testing a view model: it shows the state that the test sets, and keeps the events.
///
/// ```swift
/// let store = MockStore(state: Search())
/// let model = SearchModel(store: store)
/// model.clearTapped()
/// store.expect(dispatched: [SearchEvent.didTapClear])
/// ```
public final class MockStore<State>: StoreProtocol {
    private struct Subscriber {
        let observer: (State) -> Void
        let isCancelled = Locked(false)

        var isActive: Bool { !isCancelled.withLock { $0 } }
    }

    /// The state. Setting it tells the subscribers.
    public var state: State {
        didSet { notify() }
    }

    /// The events that were dispatched since the last call to ``expect(dispatched:fileID:filePath:line:)``.
    public private(set) var events: [any EventProtocol] = []

    private var subscribers: [Subscriber] = []

    /// Creates a mock that shows `state`.
    public init(state: State) { self.state = state }

    /// Keeps the event, and does nothing else.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) { events.append(event) }

    /// Calls `observer` now, and whenever the state is set.
    public func subscribe(_ observer: @escaping (State) -> Void) -> StateSubscription {
        let subscriber = Subscriber(observer: observer)
        subscribers.append(subscriber)
        observer(state)
        return StateSubscription { [isCancelled = subscriber.isCancelled] in
            isCancelled.withLock { $0 = true }
        }
    }

    /// Checks that exactly these events were dispatched, in this order, and clears ``events``.
    public func expect(
        dispatched expected: [any EventProtocol], fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        let comparison = Text.comparison(expected: expected, actual: events)
        events = []
        if comparison.isEmpty { return }
        let text = Text.lines(
            Text.section("The events are not as expected (- expected, + actual):", comparison),
            ["Correct the list, or what dispatches them."])
        Reporter().fail(text, at: SourceLine(fileID, filePath, line))
    }

    private func notify() {
        subscribers = subscribers.filter(\.isActive)
        for subscriber in subscribers where subscriber.isActive { subscriber.observer(state) }
    }
}
