/// The sessions that one middleware has started, in any store or instance, until each has made its last write.
package final class SessionList: Sendable {
    package typealias Session = any StorageSession

    private struct Sessions {
        /// By the order in which they started.
        var running: [Int: Session] = [:]
        var closing: [Int: Session] = [:]
        var started = 0
        /// What a wait for the load throws while none is running.
        var idleError: (any Error)?
        /// Why an edit was lost with its instance, until a flush has thrown it.
        var loss: PersistenceError?
        var executor: (any TaskExecutor)?
        var hasToldOfSecret = false
        var saveAtExit: SaveAtExit?

        var all: [Int: Session] { running.merging(closing) { session, _ in session } }
    }

    private let sessions: Locked<Sessions>

    /// - Parameter unstarted: What to throw until the first session is added, if that is a mistake.
    init(unstarted: PersistenceError?) {
        sessions = Locked(Sessions(idleError: unstarted))
        sessions.withLock { $0.saveAtExit = SaveAtExit { [weak self] in await self?.saveAll(isExiting: $0) } }
    }

    /// The task executor of the store that last started a session.
    var executor: (any TaskExecutor)? { sessions.withLock { $0.executor } }

    /// Returns true only the first time, so that a list of rows does not say so for each.
    func claimSecretNotice() -> Bool { sessions.withLock { !exchange(&$0.hasToldOfSecret, with: true) } }

    /// Returns the number by which to end the session.
    package func add(_ session: Session) -> Int {
        session.use.open(for: session)
        return sessions.withLock {
            $0.started += 1
            $0.running[$0.started] = session
            $0.executor = session.use.executor
            return $0.started
        }
    }

    package func end(_ number: Int) {
        let session = sessions.withLock {
            guard let session = $0.running.removeValue(forKey: number) else { return Session?.none }
            $0.closing[number] = session
            $0.idleError = session.loadError
            return session
        }
        session?.end { [self] loss in
            sessions.withLock {
                $0.closing[number] = nil
                $0.loss = $0.loss ?? loss
            }
        }
    }

    /// Ends a session that no instance has, and lets a flush wait for it.
    package func addAndEnd(_ session: Session) {
        let idleError = sessions.withLock { $0.idleError }
        end(add(session))
        sessions.withLock { $0.idleError = idleError }
    }

    /// A session that ends needs no store, so even an edit made during the load is saved at exit.
    private func saveAll(isExiting: Bool) async {
        // A test's tasks run only during its steps, so the exit would wait for them in vain.
        let due = sessions.withLock { $0.all }.filter { $1.use.executor == nil && $1.hasUnsavedWork }
        if isExiting { due.keys.sorted().forEach(end) }
        _ = await Self.flush(due)
    }

    private var running: [(key: Int, value: Session)] {
        sessions.withLock { $0.running }.sorted { $0.key < $1.key }
    }

    func waitUntilLoaded() async throws {
        for (number, session) in running {
            try await session.use.firstTry.wait()
            if let error = session.loadError, sessions.withLock({ $0.running[number] != nil }) { throw error }
        }
        if let error = sessions.withLock({ $0.running.isEmpty ? $0.idleError : nil }) { throw error }
    }

    func startAfresh() async throws -> [String] {
        var backups: [String] = []
        for (_, session) in running {
            if let backup = try await session.startAfresh() { backups.append(backup) }
        }
        try await flush()
        return backups
    }

    func flush() async throws {
        let before = sessions.withLock { $0 }
        if before.started == 0, let error = before.idleError { throw error }
        let failure = await Self.flush(before.all)
        // If every later flush threw one row's loss, the app could not learn whether the others are saved.
        let loss = sessions.withLock { $0.running.isEmpty ? $0.loss : $0.loss.take() }
        if let error = loss ?? before.loss ?? failure { throw error }
    }

    /// Flushes all at once, so that one that is slow or fails holds up no other. Returns the oldest one's failure.
    private static func flush(_ sessions: [Int: Session]) async -> (any Error)? {
        await withTaskGroup(of: (number: Int, error: any Error)?.self) { group in
            for (number, session) in sessions {
                group.addTask {
                    do { try await session.flush() } catch { return (number, error) }
                    return nil
                }
            }
            return await group.compactMap { $0 }.min { $0.number < $1.number }?.error
        }
    }
}
