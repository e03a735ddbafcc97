import Sluice

/// One session's use of a storage location, from its start until its last write.
///
/// A screen that is closed and opened again at once must read what it has just saved, and not find its file locked.
/// So a session first waits for the earlier ones at its location that are ending. None waits for a later one.
package final class LocationUse: Sendable {
    private enum Stage {
        case running
        /// Its store has been released, and will end it in a moment.
        case cancelled
        case ended
    }

    private struct Status {
        var stage = Stage.running
        /// Opens when the session's latest effect can be told of cancellation, or the session ends.
        var effectHasBegun: Gate?
        /// Why the last write has failed.
        var loss: PersistenceError?
    }

    /// Every session in the process that is not yet closed, oldest first.
    private static let sessions = Locked<[String: [any StorageSession]]>([:])

    /// A test store's, on which all of the session's tasks run.
    package let executor: (any TaskExecutor)?
    /// Opens when what was saved is in the state, the first try at that has failed, or the session has ended.
    package let firstTry = Gate()
    private let location: String
    private let status = Locked(Status())
    private let closed = Gate()

    init(of location: String, executor: (any TaskExecutor)?) {
        self.location = location
        self.executor = executor
    }

    static func sessions(at location: String) -> [any StorageSession] {
        sessions.withLock { $0[location] ?? [] }
    }

    var hasEnded: Bool { status.withLock { $0.stage == .ended } }

    func open(for session: any StorageSession) {
        Self.sessions.withLock { $0[location, default: []].append(session) }
    }

    /// Does `work` before the session can end, and so before its last write. Returns false if it is too late.
    func unlessEnded(_ work: () -> Void) -> Bool {
        status.withLock {
            if $0.stage != .ended { work() }
            return $0.stage != .ended
        }
    }

    func markEnded() {
        advance(to: .ended)
        firstTry.open()
    }

    private func advance(to stage: Stage) {
        let gate = status.withLock {
            if $0.stage != .ended { $0.stage = stage }
            return $0.effectHasBegun
        }
        gate?.open()
    }

    func close(losing loss: PersistenceError?) {
        Self.sessions.withLock {
            $0[location]?.removeAll { $0.use === self }
            if $0[location]?.isEmpty == true { $0[location] = nil }
        }
        status.withLock { $0.loss = loss }
        closed.open()
    }

    // MARK: Learning that the store was released

    // A released store may end its sessions a moment later, but it cancels its effects at once. A session with
    // anything left to write always has an effect, so the cancellation tells a successor to wait.

    /// Makes an effect of the session's. Run it at once.
    package func effect(_ body: @escaping @Sendable (Send) async throws -> Void) -> ActionStream {
        let previous = status.withLock {
            $0.stage == .running ? exchange(&$0.effectHasBegun, with: Gate()) : nil
        }
        previous?.open()
        return .run { send in
            try await withTaskCancellationHandler {
                self.status.withLock { $0.effectHasBegun }?.open()
                try await body(send)
            } onCancel: {
                self.advance(to: .cancelled)
            }
        }
    }

    // MARK: Waiting

    private var earlier: [LocationUse] {
        Self.sessions(at: location).map(\.use).prefix { $0 !== self }
    }

    /// Returns why the last write has failed, if it has.
    func waitUntilClosed() async throws -> PersistenceError? {
        try await closed.wait()
        return status.withLock { $0.loss }
    }

    /// Returns when every earlier session that is known to be ending has closed, or when the task is cancelled.
    func waitForEndingSessions() async {
        for other in earlier {
            try? await other.status.withLock { $0.effectHasBegun }?.wait()
            if other.status.withLock({ $0.stage != .running }) { try? await other.closed.wait() }
        }
    }

    /// Gives earlier sessions a moment to give up a lock. One with nothing to write has no effect to be cancelled,
    /// so nothing shows that its store was released until it ends.
    func waitBrieflyForIdleSessions() async {
        let earlier = earlier
        await withTaskGroup { group in
            group.addTask { for other in earlier { try? await other.closed.wait() } }
            group.addTask { try? await Task.sleep(for: .seconds(1)) }
            await group.next()
            group.cancelAll()
        }
    }
}
