import Foundation

/// A storage in one file, which a crash or a full disk leaves either as it was or as it was to be.
///
/// From the load until the store ends it holds a lock on `.NAME.lock` beside the file, so that a second process or
/// store gets ``PersistenceError/Kind/inUse``. It makes missing folders, follows a symbolic link, and keeps the file's
/// permissions. A new file can be read by its owner alone.
public final class FileStorage: PersistenceStorage {
    /// The file's path.
    public let location: String
    private let isFile: Bool
    private let file = Locked<GuardedFile?>(nil)
    /// A sync to disk can block for seconds, which a thread that runs tasks must not.
    private let queue = DispatchQueue(label: "Sluice.FileStorage")

    /// Creates the storage for a file URL. It touches nothing until it is loaded.
    public init(_ url: URL) {
        isFile = url.isFileURL
        location = isFile ? url.absoluteURL.path : "\(url.scheme ?? "no scheme") URL"
    }

    /// Takes the lock, and returns the file's bytes, or nil if there is no file.
    public func load() async throws -> Data? {
        try await perform(failingAs: .unreadable) { [isFile, location] file in
            guard isFile else { throw FileFailure("FileStorage needs a file URL; use URL(filePath:)") }
            guard file == nil else { throw FileFailure.inUse }
            let (opened, data) = try GuardedFile.open(location)
            file = opened
            return data
        }
    }

    /// Writes a temporary file, syncs it, and renames it over the old one.
    public func save(_ data: Data) async throws {
        try await perform(failingAs: .saveFailed) { file in
            guard try file?.replace(with: data) != nil else { throw FileFailure("it has not been loaded") }
        }
    }

    /// Gives up the lock.
    public func close() async {
        try? await perform(failingAs: .saveFailed) { $0 = nil }
    }

    private func perform<Result: Sendable>(
        failingAs kind: PersistenceError.Kind,
        _ work: @escaping @Sendable (inout GuardedFile?) throws -> Result
    ) async throws -> Result {
        do {
            return try await withCheckedThrowingContinuation { continuation in
                queue.async { continuation.resume(with: Swift.Result { try self.file.withLock(work) }) }
            }
        } catch let failure as FileFailure {
            let kind = failure == .inUse && kind == .unreadable ? .inUse : kind
            throw PersistenceError(kind, at: location, reason: failure.reason)
        }
    }
}
