import Sluice

/// Keeps one part of one instance in step with its archive: from the load, through the saves, to the last write.
///
/// The store's actor tells it of edits. Its effects, a flush and the last write may each run anywhere.
final class Keeper<Part: Codable & Equatable & Sendable>: Sendable {
    typealias Merge = @Sendable (_ initial: Part, _ edited: Part, _ saved: Part) -> Part

    private enum Phase: Equatable {
        case reading
        /// The load's action is on its way to the middleware.
        case sending
        /// The action is on its way from there to the reducer.
        case reducing
        /// The only phase in which anything is written.
        case loaded
        case refused(PersistenceError)
    }

    private struct Progress {
        var newest: Part
        var phase = Phase.reading
        var edits = 0
        var savedEdits = 0
        var isSaveScheduled = false
        var hasEnded = false
        /// Why the storage could not load. Unlike a refusal, it may pass.
        var loadFailure: PersistenceError?
        var lastFailure: PersistenceError?

        var isUnsaved: Bool { phase == .loaded && savedEdits < edits }
    }

    private static func retryDelay(after wait: Duration) -> Duration {
        max(min(wait, .seconds(15)) * 2, .seconds(1))
    }

    private let initial: Part
    private let archive: Archive<Part>
    private let merge: Merge?
    private let progress: Locked<Progress>
    private let loadIsOver = Gate()
    private let isClosed = Gate()

    init(initial: Part, archive: Archive<Part>, merge: Merge?) {
        self.initial = initial
        self.archive = archive
        self.merge = merge
        progress = Locked(Progress(newest: initial))
    }

    var location: String { archive.location }
    private var loadFailure: PersistenceError? { progress.withLock { $0.loadFailure } }
    private var phase: Phase { progress.withLock { $0.phase } }

    // MARK: Loading

    /// The body of the effect that loads.
    nonisolated(nonsending) func load(part: String, _ send: Send) async {
        defer { loadIsOver.open() }
        guard let saved = await read(send), advance(from: .reading, to: .sending) else { return }
        let hadFailed = loadFailure != nil
        await send(PersistenceLoad(part: part, value: saved, displacedEdit: nil))
        if Task.isCancelled { return }
        if phase == .sending || phase == .reducing {
            let reason = "no reducer took the value; add Reducer.persistence for \(part), lifted the same way"
            await send(refuse(.misconfigured, because: reason))
        } else if phase == .loaded, hadFailed {
            await send(PersistenceRecovery(location: location))
        }
    }

    /// Tries until the storage gives its bytes. Nil if they are refused, or if the instance ends first.
    private nonisolated(nonsending) func read(_ send: Send) async -> Part? {
        var wait = Duration.zero
        while phase == .reading {
            try? await Handover.pending(at: location)?.wait()
            if Task.isCancelled { break }
            do { return try await archive.read() ?? initial } catch {
                if Task.isCancelled { break }
                if await archive.isOpen {
                    await send(refuse(error.kind, because: error.reason))
                    break
                }
                if progress.withLock({ exchange(&$0.loadFailure, with: error) }) != error {
                    await send(error)
                }
            }
            loadIsOver.open()
            wait = Self.retryDelay(after: wait)
            try? await send.clock.sleep(for: wait)
        }
        return nil
    }

    /// Whether the load that has reached the middleware is this keeper's own.
    func takeDelivery() -> Bool { advance(from: .sending, to: .reducing) }

    func resolve(edited: Part, saved: Part) -> (value: Part, displaced: Bool) {
        if isSame(edited, initial) { return (saved, false) }
        if isSame(saved, initial) { return (edited, false) }
        return merge.map { ($0(initial, edited, saved), false) } ?? (saved, !isSame(edited, saved))
    }

    var displacement: PersistenceError {
        let reason = "the saved value replaced an edit made during the load; pass merging: to keep both"
        return PersistenceError(.editDisplaced, at: location, reason: reason)
    }

    /// Allows writing, now that `value` takes account of what was saved.
    func adopt(_ value: Part, isUnsaved: Bool) {
        progress.withLock {
            ($0.phase, $0.newest, $0.loadFailure) = (.loaded, value, nil)
            $0.savedEdits = $0.edits
            if isUnsaved { $0.edits += 1 }
        }
    }

    /// Forbids writing for good.
    func refuse(_ kind: PersistenceError.Kind, because reason: String) -> PersistenceError {
        let error = PersistenceError(kind, at: location, reason: reason)
        progress.withLock { $0.phase = .refused(error) }
        return error
    }

    func waitForFirstTry() async throws { try await loadIsOver.wait() }

    /// Why the saved value is not in the state, once the first try is over or the instance has ended.
    var loadError: (any Error)? {
        let now = progress.withLock { $0 }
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

    // MARK: Saving

    func note(_ value: Part) {
        progress.withLock {
            // The store takes a value with a NaN in it for changed after every action.
            if isUnchangedCopy($0.newest, value) { return }
            $0.newest = value
            $0.edits += 1
        }
    }

    /// Whether the caller must start the effect that saves.
    func beginSaving() -> Bool {
        progress.withLock {
            guard $0.isUnsaved, !$0.isSaveScheduled else { return false }
            $0.isSaveScheduled = true
            return true
        }
    }

    /// The body of the effect that saves. It ends when nothing is unsaved.
    nonisolated(nonsending) func save(
        at first: StoreClock.Instant, every delay: Duration, _ send: Send
    ) async throws {
        var (deadline, wait) = (first, delay)
        var reported: PersistenceError?
        repeat {
            try await send.clock.sleep(until: deadline)
            do {
                try await write()
                if reported.take() != nil { await send(PersistenceRecovery(location: location)) }
                wait = delay
            } catch {
                if error != reported { await send(error) }
                reported = error
                wait = Self.retryDelay(after: wait)
            }
            deadline = send.clock.now.advanced(by: wait)
        } while goesOnSaving(owingRecovery: reported != nil)
    }

    func flush() async throws {
        try await loadIsOver.wait()
        let now = progress.withLock { $0 }
        if !now.hasEnded {
            if case .refused(let error) = now.phase { throw error }
            if let failure = now.loadFailure { throw failure }
            if now.phase == .loaded { return try await write() }
        }
        try await isClosed.wait()
        if let loss { throw loss }
    }

    private func goesOnSaving(owingRecovery: Bool) -> Bool {
        progress.withLock {
            $0.isSaveScheduled = $0.isUnsaved || owingRecovery
            return $0.isSaveScheduled
        }
    }

    private func write() async throws(PersistenceError) {
        try await archive.write { [progress] in
            progress.withLock { $0.isUnsaved ? ($0.newest, $0.edits) : nil }
        } didWrite: { [progress] edits in
            progress.withLock { $0.savedEdits = edits }
        }
    }

    // MARK: Ending

    /// Writes what is unsaved and closes the storage, in a task that outlives the store.
    func end(
        on executor: (any TaskExecutor)?, didClose: @escaping @Sendable (_ loss: PersistenceError?) -> Void
    ) {
        progress.withLock { $0.hasEnded = true }
        loadIsOver.open()
        let earlier = Handover.begin(isClosed, at: location)
        Task.detached(executorPreference: executor) { [self] in
            try? await earlier?.wait()
            await writeLast()
            await archive.close()
            didClose(loss)
            Handover.end(isClosed, at: location)
        }
    }

    /// Why an edit is not in the storage, once that has been closed.
    private var loss: PersistenceError? {
        let now = progress.withLock { $0 }
        if case .refused(let error) = now.phase, !isSame(now.newest, initial) { return error }
        return now.lastFailure
    }

    private func writeLast() async {
        do {
            try await mergeEarlyEdit()
            try await write()
        } catch {
            progress.withLock { $0.lastFailure = error }
            // No store is left to take an action.
            if error != loadFailure { writeToStandardError("Sluice: \(error)\n") }
        }
    }

    /// Does for an edit what the load would have done, had the store lived to see it.
    private func mergeEarlyEdit() async throws(PersistenceError) {
        let (phase, edited) = progress.withLock { ($0.phase, $0.newest) }
        guard phase == .reading || phase == .sending, !isSame(edited, initial) else { return }
        let saved = try await archive.read() ?? initial
        let (value, displaced) = resolve(edited: edited, saved: saved)
        if displaced { throw displacement }
        adopt(value, isUnsaved: !isSame(value, saved))
    }
}
