import Foundation

/// A storage that lasts as long as it is kept, for tests and previews. Give it to a second store to play a relaunch.
public final class MemoryStorage: PersistenceStorage, AppendingStorage {
    /// A name that no other storage has.
    public let location = "memory:\(UUID())"
    private let contents: Locked<Data?>
    private let copies = Locked<(backups: [Data], spare: MemoryStorage?)>(([], nil))

    /// Creates a storage that is empty, or that holds the bytes of a saved file.
    public init(_ data: Data? = nil) { contents = Locked(data) }

    /// What was last saved.
    public var data: Data? { contents.withLock { $0 } }

    /// The backups that it has been asked to keep, oldest first, and then what the spare holds.
    public var backups: [Data] { copies.withLock { $0.backups + [$0.spare?.data].compactMap(\.self) } }

    /// Returns ``data``.
    public func load() -> Data? { data }

    /// Replaces ``data``.
    public func save(_ data: Data) { contents.withLock { $0 = data } }

    func append(_ data: Data) { contents.withLock { $0?.append(data) } }

    /// Sets ``data`` to nil.
    public func deleteSavedData() async { contents.withLock { $0 = nil } }

    /// Adds to ``backups``, of which it keeps as many as ``FileStorage`` does.
    public func keepBackup(of data: Data) async -> String? {
        copies.withLock {
            if !$0.backups.contains(data) { $0.backups.append(data) }
            if $0.backups.count > BackupLimit.count { $0.backups.remove(at: BackupLimit.oldestKept) }
        }
        return "the backups of \(location)"
    }

    /// Returns a storage that lasts as long as this one.
    public func makeSpare() -> (any PersistenceStorage)? {
        copies.withLock {
            $0.spare = $0.spare ?? MemoryStorage()
            return $0.spare
        }
    }

    /// Returns ``backups``.
    public func loadBackups() async -> [Data] { backups }

    /// Empties ``backups``.
    public func deleteBackups() async { copies.withLock { $0 = ([], nil) } }
}
