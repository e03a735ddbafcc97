import Sluice

/// Loads one part of the state when the store starts, and saves it after it changes.
///
/// ```swift
/// let saving = PersistenceMiddleware(\App.notes, storage: FileStorage(url))
/// let app = Feature<App> { editing; Feature.persistence(saving) }
/// ```
///
/// Reading, encoding and writing happen off the store's actor. Nothing is written before the load, and a failure arrives
/// as a ``PersistenceError`` action. What is unsaved is written at once when the instance or the store ends, when the
/// app goes to the background, and when the process exits normally, which waits up to ten seconds for it.
///
/// - Any change to what the part stores counts as an edit, even one that its `==` overlooks. One that encodes as
///   before writes nothing.
/// - A load or a save that the storage fails is tried again after a second, and then at doubling intervals up to 30
///   seconds. Each cause is reported once. Edits made before a load succeeds count as edits during the load.
/// - A new store on the same location waits for the last write of one that has ended. If that write fails, the failure
///   goes to standard error.
/// - Name a secret part as `\.$token`. `\.token` is a plain value, which is written to files, logs and recordings.
public struct PersistenceMiddleware<State, Part: Codable & Equatable & Sendable>: Sendable {
    /// Combines an edit that was made during the load, from `initial` to `edited`, with the value that was saved.
    public typealias Merge = @Sendable (_ initial: Part, _ edited: Part, _ saved: Part) -> Part

    let part: WritableKeyPath<State, Part> & Sendable
    let mark: LineMark
    package let storage: @Sendable (State) -> any PersistenceStorage
    package let migrations: [PersistenceMigration]
    package let delay: Duration
    let merge: Merge?
    package private(set) var sessions = SessionList(unstarted: nil)
    private(set) var hasStorageForEachRow = true

    /// Creates the middleware, for `Feature.persistence`.
    ///
    /// The part's initial value is a default, and is not saved until it is edited.
    ///
    /// - Parameters:
    ///   - part: The part of the state to keep.
    ///   - storage: Where to keep it.
    ///   - migrations: The steps from earlier schemas. The schema's version is 1, or one more than the last step's.
    ///   - delay: The time from the first unsaved edit to the save, on the store's clock. Later edits do not extend it.
    ///   - merge: What to do with an edit made during the load. Without it, the edit's difference is made in the saved
    ///     value, by field, key, id and element.
    public init(
        _ part: WritableKeyPath<State, Part> & Sendable, storage: any PersistenceStorage,
        migrations: [PersistenceMigration] = [], delay: Duration = .milliseconds(500),
        merging merge: Merge? = nil
    ) {
        self.init(part, storage: { _ in storage }, migrations: migrations, delay: delay, merging: merge)
        // With a storage for each row, having no instance is no mistake: the list may be empty.
        let reason = "no store has started this middleware"
        sessions = SessionList(unstarted: PersistenceError(.misconfigured, at: mark.partName, reason: reason))
        hasStorageForEachRow = false
    }

    /// Creates middleware that chooses its storage from the state: a file for each row of a scope.
    ///
    /// It asks when an instance starts, and again if the row's `id` changes.
    ///
    /// A row whose storage is empty is saved as it starts, unless it is a blank row of the store's initial state.
    /// Removing a row leaves its data in the storage: call ``delete(_:)`` as well.
    public init(
        _ part: WritableKeyPath<State, Part> & Sendable,
        storage: @escaping @Sendable (State) -> any PersistenceStorage,
        migrations: [PersistenceMigration] = [], delay: Duration = .milliseconds(500),
        merging merge: Merge? = nil
    ) {
        self.part = part
        mark = LineMark(for: part)
        self.storage = storage
        self.migrations = migrations
        self.delay = max(delay, .zero)
        self.merge = merge
    }

    // MARK: Waiting

    /// Returns when every instance has loaded, or throws the reason why a storage could not be read.
    ///
    /// That storage is tried again in the background, so a later call may succeed. Damaged data is set aside, and
    /// counts as loaded.
    /// It throws `CancellationError` if the task is cancelled, or if every instance ends first.
    public func waitUntilLoaded() async throws {
        try await sessions.waitUntilLoaded()
    }

    /// Returns when every edit made before the call is in the storage, or throws the reason why it is not.
    ///
    /// It covers every store and instance that uses this middleware, and those that have ended. It waits for their
    /// loads first, and saves all that it can before it throws. If an instance ended and its last save failed, the
    /// next flush throws that error, and so does every flush while no instance is running.
    ///
    /// It sends no action: the save that was due anyway reports the failure, if it meets it too.
    public func flush() async throws {
        try await sessions.flush()
    }

    // MARK: Deleting and starting afresh

    /// Deletes what is saved for a row, with every backup. Call it when the row is removed for good.
    ///
    /// It returns at once. ``flush()`` waits for the deletion and throws if it failed, and a row that starts later with
    /// the same storage finds it empty. If the row is still in the state, its next edit saves it again.
    ///
    /// - Parameter state: The state from which the `storage:` closure chooses the storage.
    public func delete(_ state: State) {
        let running = LocationUse.sessions(at: storage(state).location).count { $0.requestDeletion() }
        if running > 0 { return }
        let session = PersistenceSession(
            self, state: state, origin: .appDefault, inbox: nil, executor: sessions.executor)
        session.noteDeletion()
        sessions.addAndEnd(session)
    }

    /// Saves the part as it is now in place of data that could not be read, even a newer app's, after a backup.
    ///
    /// It leaves every other instance alone. Each that it applies to gets a
    /// ``PersistenceRecovery``. It ends with a ``flush()``, and throws if that or a backup fails.
    ///
    /// - Returns: Where the old data is kept, as ``PersistenceStorage/keepBackup(of:)`` names it.
    @discardableResult public func startAfresh() async throws -> [String] {
        try await sessions.startAfresh()
    }
}
