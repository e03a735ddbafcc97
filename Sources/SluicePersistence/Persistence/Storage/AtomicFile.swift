import Foundation

/// A file that is read once and then replaced whole, under a lock that other processes respect.
///
/// It asks `FileManager` about files, and for no dates, so an app needs no entry in its privacy manifest for it.
struct AtomicFile {
    private let path: String
    /// Nil if the lock could not be made, as in a read-only folder.
    private var lock: FileLock?
    /// What was last read or written.
    private var known: Data?

    init(at path: String) { self.path = Self.followingLinks(path) }

    static func open(_ path: String) throws(FileFailure) -> (AtomicFile, Data?) {
        var file = AtomicFile(at: path)
        // A mistaken path, such as a folder or a device, must not get a lock file beside it.
        _ = try openRegularFile(file.path)
        do { file.lock = try FileLock(keeping: file.lockBriefly(), at: file.beside("lock")) } catch {
            if error == .inUse { throw error }
        }
        file.known = try read(file.path)
        return (file, file.known)
    }

    /// What the file holds, if something else has changed it.
    func changedContents() throws(FileFailure) -> Data? {
        try Self.read(path).flatMap { $0 == known ? nil : $0 }
    }

    mutating func replace(with data: Data) throws(FileFailure) {
        let briefLock = try ensureLocked()
        defer { withExtendedLifetime(briefLock) {} }
        // A rename would replace even a file that its owner has made read-only.
        if access(path, W_OK) != 0, errno != ENOENT { throw .system("writing") }
        if let changed = try changedContents() { _ = try writeBackup(of: changed) }
        try write(data, to: path)
        known = data
    }

    /// Refuses a file that is not as long as it was left, since the data would follow something else.
    mutating func append(_ data: Data) throws(FileFailure) {
        let briefLock = try ensureLocked()
        defer { withExtendedLifetime(briefLock) {} }
        let file = try Descriptor(path, O_WRONLY | O_APPEND | O_NONBLOCK)
        guard Int(file.size) == known?.count else { throw FileFailure("something else has changed it") }
        do throws(FileFailure) {
            try file.write(data)
            try file.sync()
        } catch {
            // Half of the data would pass for a change that something else has made.
            _ = ftruncate(file.number, off_t(known?.count ?? 0))
            throw error
        }
        known?.append(data)
    }

    mutating func remove() throws(FileFailure) {
        let briefLock = try ensureLocked()
        defer { withExtendedLifetime(briefLock) {} }
        try removeBackups()
        if unlink(path) != 0, errno != ENOENT { throw .system("deleting it") }
        unlink(beside("tmp"))
        unlink(beside("lock"))
        known = nil
        syncFolder()
    }

    mutating func keepBackup(of data: Data) throws(FileFailure) -> String {
        let briefLock = try ensureLocked()
        defer { withExtendedLifetime(briefLock) {} }
        return try writeBackup(of: data)
    }

    // MARK: Locking

    /// Locks again if others may have had the file since it was last used. Keep the result until the work is done.
    private mutating func ensureLocked() throws(FileFailure) -> Descriptor? {
        if lock?.excludesOtherProcesses == true { return nil }
        if lock?.isOnlyReserved == false { lock = nil }
        let briefLock = try lockBriefly()
        if lock == nil { lock = try FileLock(keeping: briefLock, at: beside("lock")) }
        return briefLock
    }

    private func lockBriefly() throws(FileFailure) -> Descriptor {
        if access(folder.path, F_OK) != 0, errno == ENOENT {
            do {
                try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
            } catch {
                throw FileFailure(error, "making its folder")
            }
        }
        return try FileLock.lockBriefly(beside("lock"))
    }

    // MARK: Reading

    private static func openRegularFile(_ path: String) throws(FileFailure) -> (file: Descriptor, size: Int)?
    {
        if access(path, F_OK) != 0, errno == ENOENT { return nil }
        // Without O_NONBLOCK, opening a named pipe would wait for a writer for ever.
        let file = try Descriptor(path, O_RDONLY | O_NONBLOCK)
        let attributes: [FileAttributeKey: Any]
        do { attributes = try FileManager.default.attributesOfItem(atPath: path) } catch {
            throw FileFailure(error, "reading it")
        }
        guard attributes[.type] as? FileAttributeType == .typeRegular,
            let size = attributes[.size] as? NSNumber
        else { throw FileFailure("it is not a regular file") }
        return (file, Int(clamping: size.uint64Value))
    }

    static func read(_ path: String) throws(FileFailure) -> Data? {
        guard let (file, size) = try openRegularFile(path) else { return nil }
        guard size <= SavedDocument.sizeLimit else { throw FileFailure(SavedDocument.tooLarge) }
        // The size is that of whatever is at the path now, which may be a newer file than the one that is open.
        let data = try file.read(upTo: size)
        return try data + file.read(upTo: SavedDocument.sizeLimit + 1 - data.count)
    }

    // MARK: Writing

    func write(_ data: Data, to destination: String) throws(FileFailure) {
        // One name will do under the lock, so crashes do not pile up files.
        let temporary = beside("tmp")
        unlink(temporary)
        do throws(FileFailure) {
            let file = try Descriptor(temporary, O_WRONLY | O_CREAT | O_EXCL, "making a temporary file")
            copyAttributes(to: temporary)
            try file.write(data)
            try file.sync()
            try FileFailure.check(rename(temporary, destination), "replacing it")
        } catch {
            unlink(temporary)
            throw error
        }
        syncFolder()
    }

    /// Each is set alone and may fail, as where files have no owners or are another user's. The data matters more.
    private func copyAttributes(to temporary: String) {
        guard let old = try? FileManager.default.attributesOfItem(atPath: path) else { return }
        func set(_ key: FileAttributeKey, to value: Any?) {
            if let value { try? FileManager.default.setAttributes([key: value], ofItemAtPath: temporary) }
        }
        // On Apple's systems, exclusion from backups is one of these.
        let extended = FileAttributeKey("NSFileExtendedAttributes")
        for (name, value) in old[extended] as? [String: Data] ?? [:] { set(extended, to: [name: value]) }
        for key in [FileAttributeKey("NSFileProtectionKey"), .ownerAccountID, .groupOwnerAccountID] {
            set(key, to: old[key])
        }
        set(.posixPermissions, to: (old[.posixPermissions] as? NSNumber).map { $0.intValue & 0o777 })
    }

    /// Without this a power cut can undo a rename. Some file systems refuse it, and the data is in place anyway.
    private func syncFolder() {
        guard let folder = try? Descriptor(folder.path, O_RDONLY) else { return }
        withExtendedLifetime(folder) { _ = fsync(folder.number) }
    }

    // MARK: Paths

    private var folder: URL { URL(fileURLWithPath: path).deletingLastPathComponent() }

    func beside(_ suffix: String) -> String {
        "\(folder.path)/.\(URL(fileURLWithPath: path).lastPathComponent).\(suffix)"
    }

    /// Renaming over a link would replace the link, and leave the file that it names behind.
    private static func followingLinks(_ path: String) -> String {
        var path = path
        // A cycle of links is left for `open` to report.
        for _ in 0..<40 {
            guard let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path) else { break }
            let folder = URL(fileURLWithPath: path).deletingLastPathComponent().path
            path = target.hasPrefix("/") ? target : "\(folder)/\(target)"
        }
        return path
    }
}
