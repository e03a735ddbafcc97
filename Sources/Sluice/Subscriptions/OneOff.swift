/// A piece of state for things that happen rather than are: an alert, a haptic, a scroll to the top.
///
/// A reducer calls ``emit(_:)``. A view that subscribed with ``StateProvider/subscribe(toEach:_:)`` gets each value
/// once, even two equal ones in a row, and none from before it subscribed.
public struct OneOff<Value> {
    /// How many values have been emitted.
    public private(set) var count = 0
    private var recent: [Value] = []

    /// Creates one that has emitted nothing.
    public init() {}

    /// The value emitted last.
    public var latest: Value? { recent.last }

    /// Makes `value` happen once. Of the values that one action emits, subscribers get the last 32.
    public mutating func emit(_ value: Value) {
        if recent.count == 32 { recent.removeFirst() }
        recent.append(value)
        count += 1
    }

    /// The values emitted since ``count`` was `earlierCount`, oldest first.
    public func values(after earlierCount: Int) -> [Value] { recent.suffix(max(count - earlierCount, 0)) }
}

extension OneOff: Equatable where Value: Equatable {}
extension OneOff: Hashable where Value: Hashable {}
extension OneOff: Sendable where Value: Sendable {}
extension OneOff: Codable where Value: Codable {}

extension StateProvider {
    /// Calls `observer` once for each value that the ``OneOff`` at `keyPath` emits from now on.
    public func subscribe<Value>(
        toEach keyPath: KeyPath<State, OneOff<Value>>, _ observer: @escaping (Value) -> Void
    ) -> StateSubscription {
        var seen: Int?
        return subscribe { state in
            let oneOff = state[keyPath: keyPath]
            let earlier = exchange(&seen, with: oneOff.count) ?? oneOff.count
            oneOff.values(after: earlier).forEach(observer)
        }
    }
}
