import SluicePlugins

/// Runs an export in a task of its own: at an interval, on demand, and a last time when released.
final class ExportLoop: Sendable {
    private let wakeUp: AsyncStream<Void>.Continuation
    private let flushes = Locked<[Gate]>([])
    private let timer: Task<Void, any Error>

    init(every interval: Duration, export: sending @escaping () async -> Void) {
        let (wakeUps, wakeUp) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))
        self.wakeUp = wakeUp
        timer = Task.detached(priority: .utility) {
            while true {
                try await Task.sleep(for: interval)
                wakeUp.yield()
            }
        }
        Task.detached(priority: .utility) { [flushes] in
            for await _ in wakeUps {
                // Taken before the export, because a flush that arrives during it must wait for the next one.
                let waiting = flushes.withLock { waiting in exchange(&waiting, with: []) }
                await export()
                for flush in waiting { flush.open() }
            }
        }
    }

    deinit {
        timer.cancel()
        wakeUp.yield()
        wakeUp.finish()
    }

    /// Asks for an export soon, without waiting.
    func wake() {
        wakeUp.yield()
    }

    /// Asks for an export. The gate opens when one that began after this call has ended.
    func flush() -> Gate {
        let done = Gate()
        flushes.withLock { $0.append(done) }
        wake()
        return done
    }
}
