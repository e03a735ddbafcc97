import Foundation

/// A Unix file descriptor.
struct Descriptor {
    static let input = inherited(STDIN_FILENO)
    static let output = inherited(STDOUT_FILENO)
    static let errors = inherited(STDERR_FILENO)

    let number: Int32

    /// If a standard stream was closed, as by `>&-`, its number has gone to one of the program's own files. Those are
    /// closed on exec, which an inherited one cannot have been.
    private static func inherited(_ number: Int32) -> Descriptor {
        Descriptor(number: fcntl(number, F_GETFD) & FD_CLOEXEC == 0 ? number : -1)
    }

    /// Waits for the next bytes without blocking the caller's actor. There are none at the end.
    func read() async throws -> [UInt8] {
        try await withCheckedThrowingContinuation { continuation in
            // Not a dispatch queue: on two cores, two waiting reads would leave no thread for tasks.
            Thread.detachNewThread {
                var buffer = [UInt8](repeating: 0, count: 4096)
                let count = Result { try Self.retrying { Foundation.read(number, &buffer, buffer.count) } }
                continuation.resume(with: count.map { Array(buffer[..<$0]) })
            }
        }
    }

    /// Writes all of the text as it is, escape codes included.
    func write(_ text: String) throws(POSIXError) {
        var rest = Array(text.utf8)[...]
        while !rest.isEmpty {
            let count = try Self.retrying {
                rest.withUnsafeBytes { Foundation.write(number, $0.baseAddress, $0.count) }
            }
            rest.removeFirst(count)
        }
    }

    /// Repeats a system call for as long as signals interrupt it.
    private static func retrying(_ call: () -> Int) throws(POSIXError) -> Int {
        while true {
            let count = call()
            if count >= 0 { return count }
            if errno != EINTR { throw POSIXError(POSIXErrorCode(rawValue: errno) ?? .EIO) }
        }
    }
}
