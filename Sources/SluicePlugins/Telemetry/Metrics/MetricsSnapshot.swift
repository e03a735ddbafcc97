/// Everything that a ``StoreMetrics`` has counted since it was made.
///
/// The dictionaries are keyed by the name of a message type, such as `MovieListEvent`. Durations are in
/// seconds.
public struct MetricsSnapshot: Sendable, Equatable {
    /// What happened to the events of each type.
    public internal(set) var events: [String: Messages] = [:]

    /// What happened to the actions of each type.
    public internal(set) var actions: [String: Messages] = [:]

    /// What happened to effects, by the type of the message that started them.
    ///
    /// Those started outside any message, in a middleware's `start` or by `store.run`, are under `(none)`.
    public internal(set) var effects: [String: Effects] = [:]

    /// How many other messages were waiting each time a store took one.
    public internal(set) var queueDepth = Histogram(bounds: Histogram.queueBounds)

    /// The figures of one message type.
    public struct Messages: Sendable, Equatable {
        /// How many a store took from its queue and handled.
        public var handled: Int { duration.count }

        /// How many were dropped.
        public internal(set) var dropped = 0

        /// The time that each took in middleware, reducers and subscribers together.
        public internal(set) var duration = Histogram(bounds: Histogram.messageBounds)

        /// The part of that time that each spent in reducers, for actions, if `timesReducers` is on.
        public internal(set) var reducing = Histogram(bounds: Histogram.messageBounds)

        mutating func add(_ other: Messages) {
            dropped += other.dropped
            duration.add(other.duration)
            reducing.add(other.reducing)
        }
    }

    /// The figures of the effects that one message type started.
    public struct Effects: Sendable, Equatable {
        /// How many have started and not yet ended.
        public internal(set) var running = 0

        /// How many ran to their end.
        public internal(set) var finished = 0

        /// How many ended with an error that they did not catch.
        public internal(set) var failed = 0

        /// How many were cancelled.
        public internal(set) var cancelled = 0

        /// The time from the start of each to its end, whatever the outcome.
        public internal(set) var duration = Histogram(bounds: Histogram.effectBounds)

        mutating func add(_ other: Effects) {
            running += other.running
            finished += other.finished
            failed += other.failed
            cancelled += other.cancelled
            duration.add(other.duration)
        }
    }
}
