import Sluice
import SluicePlugins

/// Virtual time, which passes only when a test advances it.
///
/// A test makes its own clock unless it is given one. Make it yourself when a fake service must wait on it:
///
/// ```swift
/// let clock = TestClock()
/// let api = API { query in
///     try await clock.sleep(for: .seconds(1))
///     return [query]
/// }
/// let store = TestStore(initialState: Search(), feature: search().with(catalog, api), clock: clock)
/// ```
///
/// Stores that share a clock also share one queue of work, so advancing either moves both.
public final class TestClock: Clock {
    /// A moment, as the time since the clock was made.
    public typealias Instant = StoreClock.Instant

    /// Sleepers wake in order of their deadlines, and those with the same one in the order they fell asleep.
    private typealias WakeOrder = (deadline: Instant, number: UInt64)

    private struct Sleeper {
        let order: WakeOrder
        let continuation: UnsafeContinuation<Void, any Error>
    }

    private struct Contents {
        var now = Instant(offset: .zero)
        var lastNumber: UInt64 = 0
        var sleepers: [Sleeper] = []

        func position(of order: WakeOrder) -> Int {
            var (low, high) = (0, sleepers.count)
            while low < high {
                let middle = (low + high) / 2
                if sleepers[middle].order < order { low = middle + 1 } else { high = middle }
            }
            return low
        }
    }

    let scheduler = Scheduler()
    let hangLimit: Duration
    private let contents = Locked(Contents())

    /// Creates a clock that stands at zero.
    ///
    /// - Parameter hangLimit: The real time after which a test gives up on work that neither ends nor arrives.
    ///   A test that passes never waits for it.
    public init(hangLimit: Duration = .seconds(30)) { self.hangLimit = hangLimit }

    /// Counts from 1, across all the stores that share this clock.
    func nextNumber() -> UInt64 {
        contents.withLock { contents in
            contents.lastNumber += 1
            return contents.lastNumber
        }
    }

    /// The present moment.
    public var now: Instant { contents.withLock { $0.now } }

    /// Zero: virtual time is exact.
    public var minimumResolution: Duration { .zero }

    /// How many tasks are waiting on this clock.
    public var sleeperCount: Int { contents.withLock { $0.sleepers.count } }

    /// Waits until a test advances to `deadline`, or throws `CancellationError` if the task is cancelled first.
    public func sleep(until deadline: Instant, tolerance: Duration? = nil) async throws {
        let order = (deadline: deadline, number: uniqueNumber())
        // A loop of empty sleeps must return to the scheduler, or no hang limit could stop it. `Task.yield()`
        // would leave the scheduler.
        if deadline <= now { await Task.detached(executorPreference: scheduler.pool) {}.value }
        try await withTaskCancellationHandler {
            try await withUnsafeThrowingContinuation { add(Sleeper(order: order, continuation: $0)) }
        } onCancel: {
            remove(order)?.continuation.resume(throwing: CancellationError())
        }
    }

    var nextDeadline: Instant? { contents.withLock { $0.sleepers.first?.order.deadline } }

    /// Moves to the next deadline and wakes its first sleeper. With none up to `limit`, moves there and returns false.
    func wakeNext(notAfter limit: Instant) -> Bool {
        let sleeper: Sleeper? = contents.withLock { contents in
            contents.now = max(contents.now, min(contents.sleepers.first?.order.deadline ?? limit, limit))
            let isDue = contents.sleepers.first.map { $0.order.deadline <= limit } ?? false
            return isDue ? contents.sleepers.removeFirst() : nil
        }
        sleeper?.continuation.resume()
        return sleeper != nil
    }

    private func add(_ sleeper: Sleeper) {
        let result: Result<Void, any Error>? = contents.withLock { contents in
            // Checked under the lock, or a cancellation just before the insertion would be missed.
            if Task.isCancelled { return .failure(CancellationError()) }
            if sleeper.order.deadline <= contents.now { return .success(()) }
            contents.sleepers.insert(sleeper, at: contents.position(of: sleeper.order))
            return nil
        }
        if let result { sleeper.continuation.resume(with: result) } else { scheduler.activity.signal() }
    }

    private func remove(_ order: WakeOrder) -> Sleeper? {
        contents.withLock { contents in
            let index = contents.position(of: order)
            guard index < contents.sleepers.count, contents.sleepers[index].order == order else {
                return nil
            }
            return contents.sleepers.remove(at: index)
        }
    }
}
