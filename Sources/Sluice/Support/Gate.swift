/// A gate that opens once, from any thread, and lets through everything that waits or will wait.
struct Gate: Sendable {
    /// Nil once the gate is open.
    private let waiting = Locked<Roster<UnsafeContinuation<Void, Never>>?>(Roster())

    func open() {
        for waiter in waiting.withLock({ $0.take() })?.all ?? [] { waiter.resume() }
    }

    /// Returns when the gate is open, or when the calling task is cancelled.
    func wait(isolation: isolated (any Actor)? = #isolation, onCancel: @Sendable () -> Void = {}) async {
        if waiting.withLock({ $0 == nil }) { return }
        let ticket = uniqueNumber()
        await withTaskCancellationHandler {
            // Naming the isolation keeps this closure on the caller's actor.
            await withUnsafeContinuation(isolation: isolation) { continuation in
                let isWaiting = waiting.withLock { waiting in
                    if !Task.isCancelled { waiting?[ticket] = continuation }
                    return waiting?[ticket] != nil
                }
                if !isWaiting { continuation.resume() }
            }
        } onCancel: {
            onCancel()
            waiting.withLock { $0?.remove(ticket) }?.resume()
        }
    }
}
