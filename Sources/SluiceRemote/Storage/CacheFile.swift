import Foundation
import Sluice
import SluicePersistence
import SluiceSupport

/// Keeps one cache in its storage, from the load to the last write.
final class CacheFile: StorageSession {
    struct Settings: Sendable {
        let storage: any PersistenceStorage
        let migrations: [PersistenceMigration]
        let catalog: Catalog
        let executor: (any TaskExecutor)?
    }

    /// What a write must include, in rising order.
    enum Urgency: Comparable {
        case nothing
        /// Only when values were fetched. That is written with the next values, or by a flush.
        case dates
        case values
        /// The file cannot be added to.
        case rewrite
        /// The file and its backups hold what must be erased.
        case erase
    }

    private enum Phase {
        case unread
        /// The saved cache is not in the state yet, so a write must merge the two.
        case read(CacheContents)
        case following
    }

    private struct Progress {
        var phase = Phase.unread
        var contents = CacheContents()
        var departures = Departures()
        var lines: [JournalLine] = []
        var urgency = Urgency.nothing
        var needsDeletion = false
        var launch = 0
        var savedSize = 0
        var journalSize = 0
        var loadFailure: PersistenceError?

        /// With no file yet, there is no header to append to.
        var isTooLongToAppend: Bool {
            !lines.isEmpty && (savedSize == 0 || journalSize > max(savedSize, 1 << 16))
        }

        mutating func raiseUrgency(to new: Urgency) { urgency = max(urgency, new) }
    }

    let settings: Settings
    let storage: OpenStorage
    private let progress = Locked(Progress())

    init(_ settings: Settings, inbox: StoreInbox? = nil) {
        self.settings = settings
        let place = StoragePlace(location: settings.storage.location)
        storage = OpenStorage(settings.storage, at: place, inbox: inbox, executor: settings.executor) {
            data throws(PersistenceError) in _ = try JournalReader.read(data, settings)
        }
    }

    private var now: Progress { progress.withLock { $0 } }

    /// How many times the file has been opened before.
    var launch: Int { now.launch }
    var hasUrgentChanges: Bool { progress.withLock { !$0.lines.isEmpty || $0.urgency >= .rewrite } }
    var hasNewValues: Bool { progress.withLock { $0.urgency >= .values } }
    /// A write that has begun no longer shows in the progress.
    var hasUnsavedWork: Bool { true }
    /// How many times longer than usual to wait before saving values, so that a large cache is not saved constantly.
    var patience: Int { min(1 + (now.savedSize >> 18), 60) }

    var loadError: (any Error)? {
        let now = now
        if case .following = now.phase { return nil }
        return now.loadFailure ?? CancellationError()
    }

    // MARK: Hearing of changes

    func note(_ contents: CacheContents, lines: [JournalLine] = [], urgency: Urgency) {
        progress.withLock {
            $0.contents = contents
            $0.lines += lines
            $0.raiseUrgency(to: urgency)
        }
    }

    func note(_ departures: Departures) { progress.withLock { $0.departures = departures } }

    /// The contents that it is told of now include the saved ones.
    func beginFollowing() {
        progress.withLock { $0.phase = .following }
        use.firstTry.open()
    }

    func noteDeletion() {
        progress.withLock {
            $0.lines = []
            $0.urgency = .nothing
            $0.needsDeletion = true
        }
    }

    func noteFreshStart() { progress.withLock { $0.raiseUrgency(to: .rewrite) } }

    // MARK: Reading

    func load() async throws(PersistenceError) -> CacheContents {
        do { return try await storage.inTurn(read) } catch {
            if !Task.isCancelled { progress.withLock { $0.loadFailure = error } }
            throw error
        }
    }

    @Sendable private func read(from storage: isolated OpenStorage) async throws(PersistenceError)
        -> CacheContents
    {
        if case .read(let saved) = now.phase { return saved }
        func decode(_ data: Data) throws(PersistenceError) -> JournalReader.Result? {
            let found = try JournalReader.read(data, settings)
            // A storage with no backups is still saved to, or no edit would ever be sent again.
            if let damage = found.damage {
                storage.keep(data, notice: storage.place.error(.unreadable, damage))
            }
            progress.withLock {
                $0.launch = max($0.launch, found.launch &+ 1)
                $0.savedSize = found.isAppendable ? data.count : 0
                if !found.isAppendable { $0.raiseUrgency(to: .rewrite) }
            }
            return found
        }
        var saved =
            try await storage.read { data throws(PersistenceError) in data.isEmpty ? nil : try decode(data) }?
            .contents ?? CacheContents()
        // An older app has made edits that it could not store here, and may not have sent.
        if let data = try await storage.takeSpareData(), !data.isEmpty {
            do {
                let waiting = try decode(data)?.contents.ledgers.compactMap(\.withoutValues) ?? []
                saved = CacheContents(ledgers: waiting).adding(saved: saved, on: Date())
            } catch {
                storage.keep(data, notice: error)
            }
            progress.withLock { $0.raiseUrgency(to: .rewrite) }
        }
        progress.withLock { $0.phase = .read(saved) }
        return saved
    }

    // MARK: Writing

    func write() async throws(PersistenceError) {
        try await write(includingValues: true)
        if let obstacle = await storage.obstacle { throw obstacle }
    }

    func writeLast() async -> PersistenceError? {
        do { try await write(includingValues: true) } catch { return error }
        return now.contents.hasEdits ? await storage.obstacle : nil
    }

    /// Returns when every edit so far is stored. With `includingValues`, the values are too.
    ///
    /// Cancelling ends only the wait, since a write that stopped halfway might not be followed by another.
    func save(includingValues: Bool) async throws {
        let isOver = Gate()
        let writing = startDetachedTask(on: settings.executor) {
            defer { isOver.open() }
            try await self.write(includingValues: includingValues)
        }
        try await isOver.wait()
        try await writing.value
    }

    /// Until the saved edits are in the state, one that was made since must not overtake them.
    func saveBeforeSending() async throws {
        if let loadError { throw loadError }
        try await save(includingValues: false)
    }

    private func write(includingValues: Bool) async throws(PersistenceError) {
        try await storage.inTurn { storage throws(PersistenceError) in
            try await write(to: storage, includingValues: includingValues)
        }
    }

    private func write(to storage: isolated OpenStorage, includingValues: Bool) async throws(PersistenceError)
    {
        let hasWork = now.urgency == .erase || now.contents.hasEdits
        try await deleteIfDue(storage)
        var saved: CacheContents?
        if loadError != nil {
            guard hasWork else { return }
            saved = try await read(from: storage)
        }
        let (work, isWhole) = progress.withLock { progress in
            let work = progress
            let isWhole =
                saved != nil || work.urgency >= (includingValues ? .dates : .rewrite)
                || work.isTooLongToAppend
            progress.lines = []
            if isWhole { progress.urgency = .nothing }
            return (work, isWhole)
        }
        // Edits that can never be stored are better sent than lost when the app quits. A flush tells of it.
        guard storage.obstacle == nil else { return }
        var contents = work.contents
        if let saved { contents = contents.adding(saved: work.departures.removed(from: saved), on: Date()) }
        do {
            let isAppended = isWhole ? false : (try? await append(work.lines, to: storage)) != nil
            if !isAppended {
                try await rewrite(
                    contents, to: storage, isUrgent: !work.lines.isEmpty || work.urgency >= .rewrite)
            }
            if work.urgency == .erase { try await storage.deleteBackups() }
        } catch {
            progress.withLock { $0.raiseUrgency(to: max(work.urgency, .rewrite)) }
            throw error
        }
    }

    private func deleteIfDue(_ storage: isolated OpenStorage) async throws(PersistenceError) {
        guard now.needsDeletion else { return }
        try await storage.delete()
        progress.withLock {
            if case .read = $0.phase { $0.phase = .read(CacheContents()) }
            $0.needsDeletion = false
            $0.savedSize = 0
        }
    }

    var writer: JournalWriter {
        let header = JournalHeader(schema: JournalReader.schema(after: settings.migrations), launch: launch)
        return JournalWriter(header: header, keepsSecrets: settings.storage.keepsSecrets)
    }

    private func append(_ lines: [JournalLine], to storage: isolated OpenStorage)
        async throws(PersistenceError)
    {
        guard !lines.isEmpty else { return }
        let data = writer.bytes(of: lines)
        try await storage.append(data)
        progress.withLock { $0.journalSize += data.count }
    }

    /// Values can be fetched again, so they make way for the outbox if the storage has no room for both.
    private func rewrite(_ contents: CacheContents, to storage: isolated OpenStorage, isUrgent: Bool)
        async throws(PersistenceError)
    {
        var data = writer.bytes(of: contents, withValues: true)
        do { try await storage.save(data) } catch {
            guard isUrgent else { throw error }
            data = writer.bytes(of: contents, withValues: false)
            try await storage.save(data)
            progress.withLock { $0.raiseUrgency(to: .dates) }
        }
        progress.withLock {
            $0.savedSize = data.count
            $0.journalSize = 0
        }
    }
}
