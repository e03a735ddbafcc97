import Foundation

/// Why a file cannot be read or written.
struct FileFailure: Error, Equatable {
    let reason: String

    init(_ reason: String) { self.reason = reason }

    static let inUse = FileFailure("another process or store is using it")

    /// The failure of the last system call.
    static func system(_ doing: String) -> FileFailure {
        FileFailure("\(String(cString: strerror(errno))), while \(doing)")
    }

    static func check(_ result: Int32, _ doing: String) throws(FileFailure) {
        if result < 0 { throw system(doing) }
    }
}

/// An open file, closed when it is released.
final class Descriptor: Sendable {
    let number: Int32

    init(_ path: String, _ flags: Int32, _ doing: String) throws(FileFailure) {
        // A child process that inherited a lock would hold it after this one has ended.
        let number = open(path, flags | O_CLOEXEC, 0o600)
        try FileFailure.check(number, doing)
        self.number = number
    }

    deinit { close(number) }

    func status() throws(FileFailure) -> stat {
        var status = stat()
        try FileFailure.check(fstat(number, &status), "reading it")
        return status
    }

    func read(upTo size: Int) throws(FileFailure) -> Data {
        var data = Data(count: size)
        let count = try transfer(size, "reading it") { done in
            data.withUnsafeMutableBytes { pread(number, $0.baseAddress! + done, size - done, off_t(done)) }
        }
        return data.prefix(count)
    }

    func write(_ data: Data) throws(FileFailure) {
        let count = try transfer(data.count, "writing") { done in
            data.withUnsafeBytes { pwrite(number, $0.baseAddress! + done, data.count - done, off_t(done)) }
        }
        guard count == data.count else { throw FileFailure("the disk took only part of it") }
    }

    func sync() throws(FileFailure) {
        #if canImport(Darwin)
        // On Apple's systems fsync leaves the data in the drive's cache.
        if fcntl(number, F_FULLFSYNC) == 0 { return }
        #endif
        try FileFailure.check(fsync(number), "syncing to disk")
    }

    /// Repeats a call that may move fewer bytes than it was asked to, and returns how many were moved.
    private func transfer(_ size: Int, _ doing: String, _ call: (_ done: Int) -> Int) throws(FileFailure)
        -> Int
    {
        var done = 0
        while done < size {
            let count = call(done)
            if count == 0 { break }
            if count > 0 { done += count } else if errno != EINTR { throw .system(doing) }
        }
        return done
    }
}
