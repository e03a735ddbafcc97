import Foundation
import Sluice

/// Keeps one part of one instance in step with its storage. This file has the load, and `+Saving` all that follows.
final class PersistenceSession<Part: Codable & Equatable & Sendable>: StorageSession {
    private typealias Phase = SessionProgress<Part>.Phase

    /// What the part's initial value is, which decides whether it is saved when the storage is empty.
    enum Origin {
        /// The default for a middleware's one storage. It is not saved.
        case appDefault
        /// A row of the store's initial state. It is saved unless it is blank.
        case initialRow
        /// A row that an action added. It is saved.
        case addedRow
        /// A row that has changed its id, and has brought its content along.
        case movedRow
    }

    let storage: OpenStorage
    let format: SavedFormat<Part>
    let origin: Origin
    let mark: LineMark
    let siblings: SessionList
    let progress: Locked<SessionProgress<Part>>
    private let merge: (@Sendable (Part, Part, Part) -> Part)?

    init<State>(
        _ settings: PersistenceMiddleware<State, Part>, state: State, origin: Origin, inbox: StoreInbox?,
        executor: (any TaskExecutor)?
    ) {
        self.origin = origin
        mark = settings.mark
        siblings = settings.sessions
        merge = settings.merge
        let chosen = settings.storage(state)
        let place = StoragePlace(
            location: chosen.location, rowPart: settings.hasStorageForEachRow ? mark.partName : nil)
        format = SavedFormat(
            place: place, migrations: settings.migrations, initial: state[keyPath: settings.part],
            keepsSecrets: chosen.keepsSecrets)
        progress = Locked(SessionProgress(initial: format.initial))
        storage = OpenStorage(chosen, at: place, inbox: inbox, executor: executor) {
            [format] data throws(PersistenceError) in _ = try format.document(in: data)
        }
    }

    var location: String { storage.place.location }
    var initial: Part { format.initial }
    var now: SessionProgress<Part> { progress.withLock { $0 } }

    var savesInitial: Bool { origin == .initialRow ? !RowHistory.isBlank(initial) : origin != .appDefault }

    /// The body of the effect that loads.
    nonisolated(nonsending) func load(_ send: Send) async throws {
        defer { use.firstTry.open() }
        let (saved, recovery) = try await send.retrying(readForLoad) { use.firstTry.open() }
        guard advance(from: .reading, to: .sending) else { return }
        await send(PersistenceLoad(part: mark.partName, value: saved, mark: mark))
        if Task.isCancelled { return }
        if now.phase != .loaded {
            let error = storage.place.error(
                .misconfigured, "other middleware kept the loaded value from \(mark.partName)")
            progress.withLock { $0.phase = .refused(error) }
            await send(error)
        } else if let recovery {
            await send(recovery)
        }
        for notice in storage.notices.takeThoseOfLoad() { await send(notice) }
    }

    private func readForLoad() async throws -> Part {
        do { return try await storage.inTurn(read) } catch {
            if !Task.isCancelled { progress.withLock { $0.loadFailure = error } }
            throw error
        }
    }

    /// The saved value, or else the initial one.
    @Sendable func read(from storage: isolated OpenStorage) async throws(PersistenceError) -> Part {
        if now.needsDeletion { try await write(to: storage) }
        let savesInitial = savesInitial
        let found = try await storage.read { data throws(PersistenceError) in
            let contents = try format.decode(data)
            if contents?.hasUnreadData == true {
                let reason = "it holds data that \(MessageName(type: Part.self)) does not read"
                storage.keep(data, notice: storage.place.error(.dataDropped, reason))
            } else if contents?.isMigrated == true {
                storage.keep(data)
            }
            return contents
        }
        progress.withLock {
            $0.stored = found?.isMigrated ?? savesInitial ? .unknown : .loaded(found?.value ?? initial)
            $0.hasMask = found?.hasMask ?? false
        }
        var isStored = true
        // A migration may make ids, so its result is stored before the app sees it.
        if let found, found.isMigrated { isStored = (try? await save(found.value, to: storage)) != nil }
        guard let found, await belongsHere(found.value, storage) else {
            progress.withLock { $0.needsFirstSave = $0.hasUnsavedEdits || savesInitial && !$0.wasDeleted }
            return initial
        }
        progress.withLock { $0.needsFirstSave = !isStored }
        return found.value
    }

    /// Whether a row that has been added takes what it finds. Whichever of the two is not taken gets a backup.
    private func belongsHere(_ saved: Part, _ storage: isolated OpenStorage) async -> Bool {
        guard origin == .addedRow || origin == .movedRow else { return true }
        let verdict = RowHistory.judge(initial, finding: saved, at: location, hasMoved: origin == .movedRow)
        if verdict == .unknown, let data = try? format.encode(initial).data { storage.keep(data) }
        if verdict == .new, let data = try? format.encode(saved).data {
            let reason = "a new row has replaced what a removed row with its id had saved"
            storage.keep(data, notice: storage.place.error(.editDisplaced, reason), isWhole: true)
        }
        try? await storage.keepBackups()
        return verdict != .new
    }

    /// Whether the load that has reached the middleware is this session's own.
    func acceptLoad() -> Bool { advance(from: .sending, to: .reducing) }

    /// The part's value after the load: the saved one, with any edit that was made meanwhile.
    func resolve(current: Part, saved: Part) -> Part {
        guard now.wasEdited else { return saved }
        guard ValueComparison.hasChanged(from: initial, to: saved) else { return current }
        if let merge { return merge(initial, current, saved) }
        var merge = Merge(winner: .change)
        let merged = merge.apply(from: initial, to: current, onto: saved)
        if merge.hasConflict { progress.withLock { $0.displaced = saved } }
        return merged
    }

    /// Whether this is the value that it has loaded, or has been told of since.
    func holds(_ value: Part) -> Bool {
        now.phase == .loaded && !ValueComparison.hasChanged(from: now.newest, to: value)
    }

    /// Allows saving, now that `value` takes account of what was saved. Returns whether to save with no delay.
    @discardableResult func finishLoading(with value: Part, saved: Part) -> Bool {
        let isUnsaved = ValueComparison.hasChanged(from: saved, to: value)
        return progress.withLock {
            let isDue = $0.needsFirstSave && !$0.wasEdited
            $0.beginSaving(value, isUnsaved: isUnsaved)
            return isDue
        }
    }

    var loadError: (any Error)? {
        let now = now
        if case .refused(let error) = now.phase { return error }
        if now.phase == .loaded { return nil }
        return now.loadFailure ?? CancellationError()
    }

    private func advance(from old: Phase, to new: Phase) -> Bool {
        progress.withLock {
            guard $0.phase == old else { return false }
            $0.phase = new
            return true
        }
    }
}
