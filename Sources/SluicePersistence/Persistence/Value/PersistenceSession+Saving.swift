import Foundation
import Sluice

extension PersistenceSession {
    /// Takes the part after an action that may have changed it.
    func note(_ value: Part) {
        let old = progress.withLock { progress -> Part? in
            let old = exchange(&progress.newest, with: value)
            guard progress.hasUntakenEdits, !ValueComparison.isUntouched(old, value) else { return old }
            progress.noteEdit()
            return nil
        }
        if let old, ValueComparison.hasChanged(from: old, to: value) { progress.withLock { $0.noteEdit() } }
    }

    func noteDeletion() { progress.withLock { $0.noteDeletion() } }

    func noteFreshStart() {
        progress.withLock {
            $0.stored = .unknown
            $0.noteEdit()
        }
        storage.notices.tell(PersistenceRecovery(location: location))
    }

    /// Whether the caller must start the effect that saves.
    func scheduleSave() -> Bool {
        progress.withLock { $0.needsSave && !exchange(&$0.isSaveScheduled, with: true) }
    }

    /// The body of the effect that saves. It ends when nothing is unsaved.
    nonisolated(nonsending) func save(
        at first: StoreClock.Instant, every delay: Duration, _ send: Send
    ) async throws {
        try await send.clock.sleep(until: first)
        while true {
            if let recovery = try await send.retrying(write).recovery { await send(recovery) }
            guard continuesSaving() else { return }
            try await send.clock.sleep(for: delay)
        }
    }

    private func continuesSaving() -> Bool {
        progress.withLock {
            $0.isSaveScheduled = $0.needsSave
            return $0.isSaveScheduled
        }
    }

    // MARK: Writing

    func write() async throws(PersistenceError) { try await storage.inTurn(write(to:)) }

    /// It takes the value only when its turn has come, so that an older one can never follow a newer one.
    @Sendable func write(to storage: isolated OpenStorage) async throws(PersistenceError) {
        let work = progress.withLock { $0.takeWork() }
        if work.needsDeletion {
            try await storage.delete()
            progress.withLock { $0.finishDeletion(of: work) }
        }
        if let displaced = work.displaced, let data = try? format.encode(displaced).data {
            let reason = "an edit made during the load replaced something that was saved"
            storage.keep(data, notice: storage.place.error(.editDisplaced, reason))
        }
        guard work.needsSave else { return }
        try await save(work.newest, to: storage)
        progress.withLock { $0.finishSave(of: work) }
    }

    func save(_ value: Part, to storage: isolated OpenStorage) async throws(PersistenceError) {
        let (data, isMasked) = try format.encode(value)
        if isMasked, !now.hasMask { try noteFirstMask(in: data) }
        let stored = progress.withLock { exchange(&$0.stored, with: .unknown) }
        let old: Data? =
            switch stored {
            case .loaded(let value): try? format.encode(value).data
            case .written(let data): data
            case .unknown: nil
            }
        if data != old { try await storage.save(data) }
        progress.withLock { $0.stored = .written(data) }
    }

    /// The first time that a secret is left out, makes sure that the rest can be loaded without it, and says so.
    private func noteFirstMask(in data: Data) throws(PersistenceError) {
        do { _ = try format.decode(data) } catch { throw storage.place.error(.saveFailed, error.reason) }
        progress.withLock { $0.hasMask = true }
        if siblings.claimSecretNotice() { storage.notices.tell(SecretWasLeftOut(part: mark.partName)) }
    }

    // MARK: Ending

    var hasUnsavedWork: Bool {
        let now = now
        return now.hasUnsavedEdits || now.needsDeletion || now.phase != .loaded && savesInitial
    }

    func writeLast() async -> PersistenceError? {
        defer { if origin != .appDefault { RowHistory.noteEnd(ofRowStartingWith: initial, at: location) } }
        do throws(PersistenceError) {
            try await finishLoadingWithoutStore()
            try await write()
        } catch {
            return error
        }
        return now.hasUnsavedEdits ? loadError as? PersistenceError : nil
    }

    /// Does for an early edit or a new row what the load would have done, had the instance lived to see it.
    private func finishLoadingWithoutStore() async throws(PersistenceError) {
        let now = now
        guard now.phase == .reading || now.phase == .sending,
            now.hasUnsavedEdits || !now.wasDeleted && savesInitial
        else { return }
        let saved = try await storage.inTurn(read)
        finishLoading(with: resolve(current: now.newest, saved: saved), saved: saved)
    }
}
