/// A place in the source code.
public struct CallSite: Hashable, Sendable, CustomStringConvertible {
    @usableFromInline let file: StaticString
    @usableFromInline let lineNumber: UInt32

    /// Creates the call site of the caller, or the one given.
    @inlinable public init(fileID: StaticString = #fileID, line: UInt = #line) {
        file = fileID
        lineNumber = UInt32(truncatingIfNeeded: line)
    }

    /// The module and file, as `#fileID` gives them.
    public var fileID: String { file.description }

    /// The line, counted from 1.
    public var line: Int { Int(lineNumber) }

    /// The site as `Module/File.swift:12`.
    public var description: String { "\(fileID):\(line)" }

    /// Whether both name the same line of the same file.
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.line == rhs.line && lhs.fileID == rhs.fileID }

    /// Hashes the file and the line.
    public func hash(into hasher: inout Hasher) {
        hasher.combine(fileID)
        hasher.combine(line)
    }
}
