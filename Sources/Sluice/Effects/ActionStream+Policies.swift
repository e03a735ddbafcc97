/// Policies by id. An id is shared by everything that one instance runs, and private to that instance. A policy covers
/// only the stream that it wraps, so it also works on one branch of a `merge` or one step of a `concat`.
extension ActionStream {
    /// Gives the stream an id for ``cancel(id:)``, and puts no limit on how many run at once.
    public func cancellable(id: some Hashable & Sendable) -> ActionStream { keyed(id, .always) }

    /// Cancels whatever has this id, and runs in its place.
    public func latest(id: some Hashable & Sendable) -> ActionStream { keyed(id, .replacing) }

    /// Runs only if nothing with this id is running or waiting. Otherwise it counts as cancelled.
    public func ignoreWhileBusy(id: some Hashable & Sendable) -> ActionStream { keyed(id, .ifIdle) }

    /// Waits its turn, so that streams with this id start in order and at most `limit` of them run at once.
    ///
    /// A cancelled stream gives up its place at once, even if its body is slow to notice.
    ///
    /// When a stream fails or times out, its error, or the action that `catch` makes of it, arrives before anything
    /// from the next in line. There is no bound on how many streams wait.
    ///
    /// Streams inside one that holds a turn do not queue again under the same id, so they can run together. Streams
    /// that take two queues in opposite orders can wait for each other until one is cancelled, as with locks.
    public func queued(id: some Hashable & Sendable, limit: Int = 1) -> ActionStream {
        keyed(id, .inTurn(limit: max(limit, 1)))
    }

    /// Starts after a pause in which nothing else with this id was run. It cancels the one before, started or not.
    public func debounce(id: some Hashable & Sendable, for pause: Duration) -> ActionStream {
        delay(pause).latest(id: id)
    }

    /// Lets through at most one message in each window, among all the streams with this id.
    ///
    /// What comes out is always a full window apart, and is the newest that has come in. It limits what a stream
    /// sends, not the work that it does: to limit work, throttle a ``dispatch(_:)`` of the event that starts it.
    ///
    /// With a window of 100 ms:
    ///
    /// | Time (ms) | 0 | 30 | 60 | 100 | 130 | 200 |
    /// |---|---|---|---|---|---|---|
    /// | In | a | b | c | | d | |
    /// | `.leading` | a | | | | d | |
    /// | `.trailing` | | | | c | | d |
    /// | `.both` (default) | a | | | c | | d |
    ///
    /// If the stream fails or is cancelled, the message that it held is dropped. Of two throttles with the same id on
    /// one stream, only the outer acts. No throttle holds back an event that is sent with `send.inbox.dispatchAndWait`,
    /// which begins a chain of its own.
    public func throttle(
        id: some Hashable & Sendable, for window: Duration, edges: ThrottleEdges = .both
    ) -> ActionStream {
        ActionStream(.throttled(self, EffectID(id), window, edges))
    }

    /// Starts after `duration` on the store's clock.
    public func delay(_ duration: Duration) -> ActionStream { .concat(ActionStream(.sleep(duration)), self) }

    /// Cancels the stream and fails with ``EffectTimeoutError`` if it has not ended within `limit`.
    public func timeout(_ limit: Duration) -> ActionStream {
        ActionStream(.timed(self, limit))
    }

    /// Runs the stream again after an error, waiting longer each time. The last error is passed on.
    ///
    /// The stream keeps its ids while it waits, so a cancel or a newer stream with one of them ends the retries.
    ///
    /// That holds for ids around the whole of what is retried, and not for one inside a `merge`, a `concat`, a `delay`
    /// or a `debounce`.
    ///
    /// - Parameters:
    ///   - times: How many more attempts to make after the first.
    ///   - delay: The wait before the first of them.
    ///   - multiplier: How much longer each wait is than the one before.
    ///   - maxDelay: The longest wait.
    ///   - jitter: The fraction, from 0 to 1, by which each wait may be shortened at random, so that many clients do
    ///     not retry together.
    ///   - resetAfter: How long an attempt must last for the count of attempts and the wait to start over, as a
    ///     socket needs that drops once an hour.
    ///   - shouldRetry: Whether an error is worth another attempt.
    /// - Returns: The stream with its retries.
    public func retry(
        times: Int, delay: Duration = .seconds(1), multiplier: Double = 2, maxDelay: Duration = .seconds(60),
        jitter: Double = 0, resetAfter: Duration? = nil,
        when shouldRetry: @escaping @Sendable (any Error) -> Bool = { _ in true }
    ) -> ActionStream {
        let retries = Retries(
            times: times, firstWait: delay, multiplier: multiplier, longestWait: maxDelay, jitter: jitter,
            resetAfter: resetAfter, shouldRetry: shouldRetry)
        return ActionStream(.recovering(self, .retry(retries)))
    }

    private func keyed(_ id: some Hashable & Sendable, _ admission: Admission) -> ActionStream {
        ActionStream(.keyed(self, EffectID(id), admission))
    }

    static func sleep(until deadline: StoreClock.Instant, thenThrow error: (any Error)? = nil) -> ActionStream
    {
        let body: Body = { send in
            try await send.clock.sleep(until: deadline)
            if let error { throw error }
        }
        return ActionStream(.body(Work(body: body, onlyWaits: true)))
    }
}

/// Which messages of a window a throttle lets through.
public enum ThrottleEdges: Sendable {
    /// The first, at once. The rest are dropped.
    case leading
    /// The newest, when the window ends.
    case trailing
    /// The first at once, and the newest of the rest when the window ends.
    case both
}

/// The error of a stream that did not end within its ``ActionStream/timeout(_:)``.
public struct EffectTimeoutError: Error, Hashable, CustomStringConvertible {
    /// The time that it had.
    public let limit: Duration

    /// Creates the error.
    public init(limit: Duration) { self.limit = limit }

    /// Says how long the effect had.
    public var description: String { "The effect did not end within \(limit)." }
}
