import Foundation

/// Why a recording cannot be written, read or replayed.
public struct RecordingError: Error, Equatable, CustomStringConvertible, LocalizedError {
    /// The line of the file that is at fault, counted from 1, if one is.
    public let line: Int?

    /// The cause, in words.
    public let reason: String

    package init(_ reason: String, line: Int? = nil) {
        self.reason = reason
        self.line = line
    }

    /// Names the file and the system's own reason, which Foundation's wording often leaves out.
    package init(cannot verb: String, _ file: URL, because error: any Error) {
        let cause = (error as NSError).userInfo[NSUnderlyingErrorKey] as? NSError ?? error as NSError
        let reason =
            cause.domain == NSPOSIXErrorDomain
            ? String(cString: strerror(Int32(truncatingIfNeeded: cause.code))) : cause.localizedDescription
        self.init("cannot \(verb) \(quoted(file.path)): \(reason)")
    }

    /// The line and the cause.
    public var description: String { line.map { "line \($0): \(reason)" } ?? reason }

    /// The same as ``description``.
    public var errorDescription: String? { description }
}

extension POSIXError {
    /// The failure of the last system call.
    package static var last: NSError { NSError(domain: NSPOSIXErrorDomain, code: Int(errno)) }
}
