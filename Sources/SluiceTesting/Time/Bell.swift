import Sluice
import SluicePlugins

/// Tells a waiting test that something has arrived, from any thread.
final class Bell: Sendable {
    /// By id, because a continuation is not `Equatable` before iOS 26.
    private let listeners = Locked<[UInt64: AsyncStream<Void>.Continuation]>([:])

    func ring() {
        for listener in listeners.withLock({ $0 }).values { listener.yield() }
    }

    /// Asks `isDone` now and after each ring, until it says yes, `limit` passes in real time, or the task is cancelled.
    nonisolated(nonsending) func wait(atMost limit: Duration, until isDone: () -> Bool) async -> Bool {
        let (rings, listener) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let id = uniqueNumber()
        listeners.withLock { $0[id] = listener }
        defer { listeners.withLock { $0[id] = nil } }
        if isDone() { return true }

        let timer = Task.detached {
            try await Task.sleep(for: limit)
            listener.finish()
        }
        defer { timer.cancel() }
        for await _ in rings where isDone() { return true }
        return isDone()
    }
}
