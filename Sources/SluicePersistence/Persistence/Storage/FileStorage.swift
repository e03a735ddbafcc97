import Foundation

/// A storage in one file, which a crash or a full disk leaves either as it was or as it was to be.
///
/// From the load until the store ends it holds a lock on `.NAME.lock` beside the file, so that a second process or
/// store gets ``PersistenceError/Kind/inUse``. It makes missing folders, follows a symbolic link, and keeps the file's
/// permissions and extended attributes. A new file can be read by its owner alone.
///
/// Such locks take at most an eighth of the files that the process may have open. Further storages hold theirs only
/// while they read or write. On iOS and its siblings all do that, so the file can be in an app group's container.
///
/// If something else has changed the file, such as an editor or a sync tool, a save keeps a backup of that first.
public final class FileStorage: PersistenceStorage, AppendingStorage {
    /// The file's path.
    public let location: String
    /// Whether it writes the value of each `Secret`, unencrypted.
    public let keepsSecrets: Bool
    private let isFile: Bool
    private let file = Locked<AtomicFile?>(nil)

    /// A sync to disk can block for seconds, which a thread that runs tasks must not. All storages share the queue,
    /// so that hundreds of rows do not open their files at once.
    private static let queue = {
        let queue = OperationQueue()
        queue.name = "Sluice.FileStorage"
        queue.maxConcurrentOperationCount = 8
        return queue
    }()

    /// Creates the storage for a file URL. It touches nothing until it is loaded.
    ///
    /// Without `keepsSecrets`, each `Secret` is left out of the file, and loads as its initial value.
    public init(_ url: URL, keepsSecrets: Bool = false) {
        self.keepsSecrets = keepsSecrets
        isFile = url.isFileURL
        location = isFile ? url.absoluteURL.path : "\(url.scheme ?? "no scheme") URL"
    }

    /// Takes the lock, and returns the file's bytes, or nil if there is no file.
    public func load() async throws -> Data? {
        try await perform(failingAs: .unreadable) { [isFile, location] file in
            guard isFile else { throw FileFailure("FileStorage needs a file URL; use URL(filePath:)") }
            guard file == nil else { throw FileFailure.inUse }
            let (opened, data) = try AtomicFile.open(location)
            file = opened
            return data
        }
    }

    /// Writes a temporary file, syncs it, and renames it over the old one.
    public func save(_ data: Data) async throws {
        try await change { try $0.replace(with: data) }
    }

    /// Removes the file, its backups and its lock file.
    public func deleteSavedData() async throws {
        try await change { try $0.remove() }
    }

    /// Writes `.NAME.backup-1` beside the file, or the next free number, and returns its path.
    ///
    /// It keeps ten: the first three, and the latest seven.
    public func keepBackup(of data: Data) async throws -> String? {
        try await change { try $0.keepBackup(of: data) }
    }

    /// Returns the storage of `.NAME.spare` beside the file.
    public func makeSpare() -> (any PersistenceStorage)? {
        FileStorage(URL(filePath: AtomicFile(at: location).sparePath), keepsSecrets: keepsSecrets)
    }

    /// Reads the backups, oldest first, and then the spare.
    public func loadBackups() async throws -> [Data] {
        try await perform(failingAs: .unreadable) { [location] _ in try AtomicFile(at: location).readBackups()
        }
    }

    /// Removes the backups and the spare.
    public func deleteBackups() async throws {
        try await perform(failingAs: .saveFailed) { [location] _ in
            try AtomicFile(at: location).removeBackups()
        }
    }

    func changedContents() async throws -> Data? { try await change { try $0.changedContents() } }

    func append(_ data: Data) async throws { try await change { try $0.append(data) } }

    /// Gives up the lock.
    public func close() async {
        try? await perform(failingAs: .saveFailed) { $0 = nil }
    }

    private func change<Result: Sendable>(_ work: @escaping @Sendable (inout AtomicFile) throws -> Result)
        async throws -> Result
    {
        try await perform(failingAs: .saveFailed) { file in
            guard var opened = file.take() else { throw FileFailure("it has not been loaded") }
            defer { file = opened }
            return try work(&opened)
        }
    }

    private func perform<Result: Sendable>(
        failingAs kind: PersistenceError.Kind,
        _ work: @escaping @Sendable (inout AtomicFile?) throws -> Result
    ) async throws -> Result {
        do {
            return try await withCheckedThrowingContinuation { continuation in
                Self.queue.addOperation {
                    continuation.resume(with: Swift.Result { try self.file.withLock(work) })
                }
            }
        } catch let failure as FileFailure {
            let kind = failure == .inUse && kind == .unreadable ? .inUse : kind
            throw PersistenceError(kind, at: location, reason: failure.reason)
        }
    }
}
