/// Keeps one thing in its storage, from the load to the last write: a part of the state, or a cache of server data.
///
/// The store's actor tells it what has changed. Its load, its saves, a flush and its last write may each run anywhere.
package protocol StorageSession: AnyObject, Sendable {
    var storage: OpenStorage { get }
    /// Why what was saved is not in the state. It is a `CancellationError` if no try at a load has ended.
    var loadError: (any Error)? { get }
    /// Whether the last write may have anything to do.
    var hasUnsavedWork: Bool { get }

    /// Has the next write delete all that is saved, and forget what was still to be saved.
    func noteDeletion()
    /// Has the next write save everything, since the storage no longer holds it.
    func noteFreshStart()
    /// Does whatever is due.
    func write() async throws(PersistenceError)
    /// Does whatever is due, although the load may not have reached the state. Returns why something is lost.
    func writeLast() async -> PersistenceError?
}

extension StorageSession {
    package var use: LocationUse { storage.use }

    func flush() async throws {
        try await use.firstTry.wait()
        if !use.hasEnded {
            guard let error = loadError else { return try await write() }
            guard error is CancellationError else { throw error }
        }
        if let loss = try await use.waitUntilClosed() { throw loss }
    }

    /// Deletes what is stored, in the background. Returns false if it is too late, because the session has ended.
    func requestDeletion() -> Bool {
        guard use.unlessEnded(noteDeletion) else { return false }
        // After a failure the deletion is still due, so the next save, flush or last write meets and reports it.
        startDetachedTask(on: use.executor) { try await self.write() }
        return true
    }

    /// Lets what is in the state replace data that could not be read. Returns the backup of that, if any.
    func startAfresh() async throws -> String? {
        try await use.firstTry.wait()
        return try await storage.inTurn { storage throws(PersistenceError) in
            guard let backup = try await storage.giveUpOnUnreadData() else { return nil }
            self.noteFreshStart()
            return backup
        }
    }

    /// Writes what is unsaved and closes the storage, in a task that outlives the store.
    func end(didClose: @escaping @Sendable (_ loss: PersistenceError?) -> Void) {
        use.markEnded()
        storage.notices.end()
        startDetachedTask(on: use.executor) { [self] in
            await use.waitForEndingSessions()
            let loss = await writeLast()
            if let loss { storage.notices.tell(loss) }
            try await storage.inTurn { await $0.close() }
            didClose(loss)
            use.close(losing: loss)
        }
    }
}
