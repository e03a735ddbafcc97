import Foundation

/// A file that is read once and then replaced whole, under a lock that other processes respect.
struct GuardedFile {
    private enum Hold {
        case locked(Descriptor)
        /// The lock could not be made, as in a read-only folder. These bytes were read without it.
        case unlocked(read: Data?)
    }

    private let path: String
    private var hold = Hold.unlocked(read: nil)

    static func open(_ path: String) throws(FileFailure) -> (GuardedFile, Data?) {
        var file = GuardedFile(path: followingLinks(path))
        // A mistaken path, such as a folder or a device, must not get a lock file beside it.
        _ = try file.openRegularFile()
        do {
            file.hold = .locked(try file.lock())
        } catch {
            if error == .inUse { throw error }
            let data = try file.read()
            file.hold = .unlocked(read: data)
            return (file, data)
        }
        return (file, try file.read())
    }

    mutating func replace(with data: Data) throws(FileFailure) {
        if case .unlocked(let old) = hold {
            let lock = try lock()
            guard try read() == old else { throw FileFailure("it has been changed since it was loaded") }
            hold = .locked(lock)
        }
        // One name will do under the lock, so crashes do not pile up files.
        let temporary = beside("tmp")
        do {
            try write(data, to: temporary)
            try FileFailure.check(rename(temporary, path), "replacing it")
        } catch {
            unlink(temporary)
            throw error
        }
        // Without this a power cut can undo the rename. Some file systems refuse it, and the data is in place anyway.
        try? Descriptor(folder.path, O_RDONLY, "opening its folder").sync()
    }

    private var folder: URL { URL(fileURLWithPath: path).deletingLastPathComponent() }

    private func beside(_ suffix: String) -> String {
        "\(folder.path)/.\(URL(fileURLWithPath: path).lastPathComponent).\(suffix)"
    }

    /// The lock is on a file of its own because each save gives the data a new inode.
    private func lock() throws(FileFailure) -> Descriptor {
        try Self.make(folder)
        let lock = try Descriptor(beside("lock"), O_RDWR | O_CREAT | O_NOFOLLOW, "making its lock file")
        try lock.lock()
        return lock
    }

    private static func make(_ folder: URL) throws(FileFailure) {
        guard access(folder.path, F_OK) != 0, errno == ENOENT else { return }
        try make(folder.deletingLastPathComponent())
        if mkdir(folder.path, 0o777) != 0, errno != EEXIST { throw .system("making its folder") }
    }

    private func openRegularFile() throws(FileFailure) -> Descriptor? {
        if access(path, F_OK) != 0, errno == ENOENT { return nil }
        // Without O_NONBLOCK, opening a named pipe would wait for a writer for ever.
        let file = try Descriptor(path, O_RDONLY | O_NONBLOCK)
        guard try file.status().st_mode & S_IFMT == S_IFREG else {
            throw FileFailure("it is not a regular file")
        }
        return file
    }

    private func read() throws(FileFailure) -> Data? {
        guard let file = try openRegularFile() else { return nil }
        let size = try file.status().st_size
        guard size <= SavedDocument.sizeLimit else { throw FileFailure(SavedDocument.tooLarge) }
        return try file.read(upTo: Int(size))
    }

    private func write(_ data: Data, to temporary: String) throws(FileFailure) {
        unlink(temporary)
        let file = try Descriptor(temporary, O_WRONLY | O_CREAT | O_EXCL, "making a temporary file")
        var old = stat()
        if stat(path, &old) == 0 {
            // A rename would replace even a file that its owner has made read-only.
            try FileFailure.check(access(path, W_OK), "writing")
            // Both fail where files have no owners or modes, or are another user's; the data matters more.
            _ = fchown(file.number, old.st_uid, old.st_gid)
            _ = fchmod(file.number, old.st_mode & 0o777)
        }
        try file.write(data)
        try file.sync()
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
