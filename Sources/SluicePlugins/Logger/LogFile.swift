import Foundation

/// An open file that takes whole lines, unbuffered, so that a crash loses nothing that was logged.
package final class LogFile: Sendable {
    struct Failure: LocalizedError, CustomStringConvertible {
        let description: String
        var errorDescription: String? { description }

        init(to verb: String, _ name: String, reason: String = String(cString: strerror(errno))) {
            description = "Cannot \(verb) \(name.escapingControls) for the log: \(reason)."
        }
    }

    static let standardError = LogFile(descriptor: STDERR_FILENO, name: "standard error", isMidLine: false)

    private let descriptor: Int32
    private let name: String
    /// Whether the file ends in a line that was cut off, which would swallow the next one.
    private let isMidLine: Locked<Bool>

    private init(descriptor: Int32, name: String, isMidLine: Bool) {
        self.descriptor = descriptor
        self.name = name
        self.isMidLine = Locked(isMidLine)
    }

    package convenience init(appendingTo url: URL) throws {
        guard url.isFileURL else { throw Failure(to: "open", "\(url)", reason: "It is not a file URL") }
        let path = url.path
        let descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0o600)
        guard descriptor >= 0 else { throw Failure(to: "open", path) }
        var last = UInt8(ascii: "\n")
        let size = lseek(descriptor, 0, SEEK_END)
        if size > 0 { _ = pread(descriptor, &last, 1, size - 1) }
        self.init(descriptor: descriptor, name: path, isMidLine: last != UInt8(ascii: "\n"))
    }

    deinit { close(descriptor) }

    var isTerminal: Bool { isatty(descriptor) == 1 }

    func write(line: String) throws {
        try isMidLine.withLock { isMidLine in
            var bytes = Array(((isMidLine ? "\n" : "") + line + "\n").utf8)[...]
            while !bytes.isEmpty {
                let count = bytes.withUnsafeBytes { Foundation.write(descriptor, $0.baseAddress, $0.count) }
                if count < 0, errno == EINTR { continue }
                guard count > 0 else { throw Failure(to: "write to", name) }
                bytes.removeFirst(count)
                isMidLine = !bytes.isEmpty
            }
        }
    }
}
