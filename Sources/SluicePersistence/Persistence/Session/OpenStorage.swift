import Foundation
import Sluice

/// A storage from its load until it is closed, whatever format it holds. Use it within ``inTurn(_:)``.
///
/// It leaves a newer app's data alone, and replaces nothing that the state does not hold without asking for a backup.
package actor OpenStorage {
    /// Throws ``PersistenceError/Kind/newerVersion`` for data that a newer app wrote.
    package typealias VersionCheck = @Sendable (Data) throws(PersistenceError) -> Void

    /// What saves go to.
    private enum Target {
        case unopened
        case storage
        /// The storage holds a newer app's data, so they go to its spare, if it has one.
        case spare((any PersistenceStorage)?, newerData: Data, PersistenceError)
        /// They go to the storage, and the first of them empties the spare, since it includes what that holds.
        case leavingSpare((any PersistenceStorage)?)
        case closed
    }

    /// Something that only a backup will keep, once the next save is made.
    private struct Loss {
        let data: Data
        var notice: PersistenceError?
        /// Whether to refuse that save, rather than make it with no backup.
        let isWhole: Bool
    }

    package nonisolated let place: StoragePlace
    package nonisolated let notices: Notices
    nonisolated let use: LocationUse
    private let storage: any PersistenceStorage
    private let checkVersion: VersionCheck
    private var target = Target.unopened
    private var hasWaitedForHandover = false
    /// How many bytes the target holds, and the bytes themselves if it cannot append to them.
    private var held = (count: 0, bytes: Data())
    private var losses: [Loss] = []
    /// The backup of data that could not be read.
    private var setAside: String?
    /// What something else was last found to have written, so that the retries of a save tell of it once.
    private var outsideData: Data?
    private var isBusy = false
    private var waiting: [CheckedContinuation<Void, Never>] = []

    package init(
        _ storage: any PersistenceStorage, at place: StoragePlace, inbox: StoreInbox?,
        executor: (any TaskExecutor)?, checkVersion: @escaping VersionCheck
    ) {
        self.storage = storage
        self.place = place
        self.checkVersion = checkVersion
        notices = Notices(for: inbox)
        use = LocationUse(of: place.location, executor: executor)
    }

    /// An actor lets other calls in at every `await`, so calls to the storage need a queue of their own.
    package func inTurn<Result: Sendable>(
        _ work: @Sendable (isolated OpenStorage) async throws(PersistenceError) -> Result
    ) async throws(PersistenceError) -> Result {
        if isBusy { await withCheckedContinuation { waiting.append($0) } }
        isBusy = true
        defer { if waiting.isEmpty { isBusy = false } else { waiting.removeFirst().resume() } }
        return try await work(self)
    }

    // MARK: Reading

    /// What `decode` makes of the saved data. Data for which that throws is set aside, or left to its newer app.
    ///
    /// It throws if the storage cannot give its bytes, which may pass.
    package func read<Contents>(_ decode: (Data) throws(PersistenceError) -> Contents?)
        async throws(PersistenceError) -> Contents?
    {
        var data = try await open()
        var found: Contents?
        while let saved = data.take() {
            do { found = try decode(saved) } catch {
                if isForNewerApp(error) {
                    data = try await turnToSpare(from: saved, because: error)
                } else {
                    keep(saved, notice: error, isWhole: true)
                }
            }
        }
        // After a failure the backups are still due, so the next save meets and reports it.
        try? await keepBackups()
        return found
    }

    /// What an older app left in the spare. Include it in the next save, which empties the spare.
    package func takeSpareData() async throws(PersistenceError) -> Data? {
        // Opening a spare can make files, and most storages have never had one.
        guard case .storage = target, (try? await storage.loadBackups())?.isEmpty != true,
            let spare = storage.makeSpare()
        else { return nil }
        let data = try await call(failingAs: .unreadable, spare.load)
        target = .leavingSpare(spare)
        return data
    }

    /// What the spare holds is never left to a newer app, since there is nowhere further to turn.
    private func isForNewerApp(_ error: PersistenceError) -> Bool {
        if case .spare = target { false } else { error.kind == .newerVersion }
    }

    /// Leaves a newer app's data alone from now on. Returns what the spare holds.
    private func turnToSpare(from newerData: Data, because error: PersistenceError)
        async throws(PersistenceError)
        -> Data?
    {
        await releaseSpare()
        let spare = storage.makeSpare()
        var data: Data?
        if let spare { data = try await load(spare) }
        target = .spare(spare, newerData: newerData, error)
        notices.tell(error)
        return data
    }

    /// Opens the storage anew, since a deletion, or a load that the store's end overtook, may have left it open.
    private func open() async throws(PersistenceError) -> Data? {
        // A load after that would take a lock that nothing is left to give up.
        if case .closed = target { throw place.error(.unreadable, "it has been closed") }
        await release()
        var data: Data?
        do { data = try await loadAfterEndingSessions() } catch {
            // A store that has just been released may still have it. A test store must not wait in real time.
            guard error.kind == .inUse, !hasWaitedForHandover, use.executor == nil else { throw error }
            await use.waitBrieflyForIdleSessions()
            hasWaitedForHandover = !Task.isCancelled
            data = try await loadAfterEndingSessions()
        }
        target = .storage
        return data
    }

    private func loadAfterEndingSessions() async throws(PersistenceError) -> Data? {
        await use.waitForEndingSessions()
        if Task.isCancelled { throw place.error(.unreadable, "its load was cancelled") }
        return try await load(storage)
    }

    private func load(_ storage: any PersistenceStorage) async throws(PersistenceError) -> Data? {
        let data = try await call(failingAs: .unreadable, storage.load)
        note(data ?? Data(), in: storage)
        return data
    }

    private func note(_ data: Data, in storage: any PersistenceStorage) {
        held = (data.count, storage is any AppendingStorage ? Data() : data)
    }

    // MARK: Writing

    /// Why nothing can be saved, if a newer app's data is in the way and the storage has no spare.
    package var obstacle: PersistenceError? {
        if case .spare(nil, _, let error) = target { error } else { nil }
    }

    package func save(_ data: Data) async throws(PersistenceError) {
        try checkSize(data.count)
        try await noticeOutsideChange()
        try await keepBackups()
        let destination = try destination()
        try await call { try await destination.save(data) }
        note(data, in: destination)
        guard case .leavingSpare(let spare) = target else { return }
        try await call { try await spare?.deleteSavedData() }
        await releaseSpare()
    }

    /// Adds to what was last loaded or saved. If it throws, save the whole instead.
    package func append(_ data: Data) async throws(PersistenceError) {
        guard let destination = try destination() as? any AppendingStorage else {
            return try await save(held.bytes + data)
        }
        try checkSize(held.count + data.count)
        try await call { try await destination.append(data) }
        held.count += data.count
    }

    /// A file past the limit would not be read again.
    private func checkSize(_ count: Int) throws(PersistenceError) {
        if count > SavedDocument.sizeLimit { throw place.error(.saveFailed, SavedDocument.tooLarge) }
    }

    package func delete() async throws(PersistenceError) {
        if case .unopened = target { _ = try await open() }
        await releaseSpare()
        try await deleteBackups()
        try await call(storage.deleteSavedData)
    }

    private func destination() throws(PersistenceError) -> any PersistenceStorage {
        switch target {
        case .storage, .leavingSpare: return storage
        case .spare(let spare?, _, _): return spare
        case .spare(nil, _, _):
            throw place.error(.saveFailed, "a newer app saved it, and the storage has no spare")
        case .unopened, .closed: throw place.error(.saveFailed, "it has been closed")
        }
    }

    private func noticeOutsideChange() async throws(PersistenceError) {
        guard let data = try? await (destination() as? FileStorage)?.changedContents(), data != outsideData
        else { return }
        do { try checkVersion(data) } catch {
            if isForNewerApp(error) {
                // The state does not hold what is in the spare.
                if let old = try await turnToSpare(from: data, because: error) { keep(old) }
                return
            }
        }
        outsideData = data
        keep(data, notice: place.error(.dataDropped, "something else has changed it"), isWhole: true)
    }

    // MARK: Backups

    /// Has a backup made before the next save. With `isWhole`, a storage that keeps none refuses that save.
    package func keep(_ data: Data, notice: PersistenceError? = nil, isWhole: Bool = false) {
        losses.append(Loss(data: data, notice: notice, isWhole: isWhole))
    }

    package func keepBackups() async throws(PersistenceError) {
        while let loss = losses.first {
            var backup: String?
            // The app is told once, whether or not there is a backup.
            defer { if let notice = loss.notice { notices.tell(notice.naming(backup: backup)) } }
            losses[0].notice = nil
            backup = try await call { try await storage.keepBackup(of: loss.data) }
            guard backup != nil || !loss.isWhole else {
                let reason =
                    "a save would destroy data, and the storage keeps no backups; call delete(_:) to let it"
                throw place.error(.saveFailed, reason)
            }
            if loss.isWhole { setAside = backup }
            losses.removeFirst()
        }
    }

    package func deleteBackups() async throws(PersistenceError) {
        try await call(destination().deleteBackups)
        losses = []
    }

    /// Lets the next save replace data that could not be read, even a newer app's. Returns the backup of it, if any.
    func giveUpOnUnreadData() async throws(PersistenceError) -> String? {
        guard case .spare(let spare, let newerData, _) = target else {
            try await keepBackups()
            return setAside.take()
        }
        keep(newerData, isWhole: true)
        // After a failure saves still go to the spare, and must not wait for this backup.
        defer { losses.removeAll { $0.data == newerData } }
        try await keepBackups()
        outsideData = newerData
        target = .leavingSpare(spare)
        return setAside.take()
    }

    // MARK: Closing

    func close() async {
        await release()
        target = .closed
    }

    private func release() async {
        await releaseSpare()
        if case .storage = target { await storage.close() }
        target = .unopened
    }

    private func releaseSpare() async {
        switch target {
        case .spare(let spare, _, _), .leavingSpare(let spare):
            await spare?.close()
            target = .storage
        case .unopened, .storage, .closed: break
        }
    }

    private func call<Result: Sendable>(
        failingAs kind: PersistenceError.Kind = .saveFailed, _ work: () async throws -> Result
    ) async throws(PersistenceError) -> Result {
        do { return try await work() } catch let error as PersistenceError {
            throw place.error(error.kind, error.reason)
        } catch {
            throw place.error(kind, ownWords(of: error) ?? "the storage threw \(MessageName(of: error))")
        }
    }
}
