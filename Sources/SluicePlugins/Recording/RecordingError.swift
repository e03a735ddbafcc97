import Foundation

/// Why a recording cannot be written, read or replayed.
public struct RecordingError: Error, Equatable, CustomStringConvertible, LocalizedError {
    /// The line of the file that is at fault, counted from 1, if one is.
    public let line: Int?

    /// The cause, in words.
    public let reason: String

    /// The file, the line and the cause, on one line.
    public let description: String

    /// The same as ``description``.
    public var errorDescription: String? { description }

    package init(_ reason: String, in file: URL? = nil, line: Int? = nil) {
        self.reason = reason
        self.line = line
        let parts = [file?.relativePath.escapingControls, line.map { "line \($0)" }, reason]
        description = parts.compactMap { $0 }.joined(separator: ": ")
    }

    package init(cannot verb: String, _ file: URL, because failure: FileFailure) {
        self.init("cannot \(verb) \(quoted(file.path)): \(failure.cause)")
    }
}
