import Foundation

/// Why a file cannot be read or written.
package struct FileFailure: Error, Equatable {
    let cause: String
    private var doing: String?

    init(_ cause: String) { self.cause = cause }

    static let inUse = FileFailure("another process or store is using it")

    /// The cause, and the step that met it.
    var reason: String { doing.map { "\(cause), while \($0)" } ?? cause }

    /// The failure of the last system call.
    static func system(_ doing: String) -> FileFailure {
        var failure = FileFailure(String(cString: strerror(errno)))
        failure.doing = doing
        return failure
    }

    package static func check(_ result: Int32, _ doing: String) throws(FileFailure) {
        if result < 0 { throw system(doing) }
    }
}

/// An open file with no buffer, closed when it is released. One that it creates can be read by its owner alone.
package final class Descriptor: Sendable {
    static let standardError = Descriptor(number: STDERR_FILENO)

    let number: Int32

    private init(number: Int32) { self.number = number }

    package convenience init(_ path: String, _ flags: Int32, _ doing: String = "opening it")
        throws(FileFailure)
    {
        // A child process that inherited a lock would hold it after this one has ended.
        let number = open(path, flags | O_CLOEXEC | O_NOCTTY, 0o600)
        try FileFailure.check(number, doing)
        self.init(number: number)
    }

    deinit { close(number) }

    func status() throws(FileFailure) -> stat {
        var status = stat()
        try FileFailure.check(fstat(number, &status), "reading it")
        return status
    }

    /// Takes a lock that the system drops when the descriptor is closed or the process dies.
    func lock() throws(FileFailure) {
        if flock(number, LOCK_EX | LOCK_NB) != 0 {
            throw errno == EWOULDBLOCK ? .inUse : .system("locking it")
        }
    }

    /// The next bytes. There are fewer than `size` only at the end.
    package func read(upTo size: Int) throws(FileFailure) -> Data {
        var data = Data(count: size)
        let count = try transfer(size, "reading it") { done in
            data.withUnsafeMutableBytes { Foundation.read(number, $0.baseAddress! + done, size - done) }
        }
        return data.prefix(count)
    }

    package func write(_ bytes: some ContiguousBytes & Collection) throws(FileFailure) {
        let count = try transfer(bytes.count, "writing") { done in
            bytes.withUnsafeBytes { Foundation.write(number, $0.baseAddress! + done, $0.count - done) }
        }
        guard count == bytes.count else { throw FileFailure("the disk took only part of it") }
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

/// For what has nowhere else to go. A failure to write it has nowhere to go either.
package func writeToStandardError(_ text: String) {
    try? Descriptor.standardError.write(Data(text.utf8))
}
