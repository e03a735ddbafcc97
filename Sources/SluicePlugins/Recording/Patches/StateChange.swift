import Foundation

/// One operation of a JSON Patch (RFC 6902), from the subset that recordings use.
package struct StateChange: Equatable, Sendable {
    package enum Operation: Equatable, Sendable {
        case add(JSON)
        case replace(JSON)
        case remove
        /// Within one array, from this index to the one that ends the path.
        case move(from: Int)
    }

    package var operation: Operation
    /// Keys and indexes, from the root of the state down.
    package var path: [String]

    package init(_ operation: Operation, at path: [String]) {
        self.operation = operation
        self.path = path
    }
}

extension StateChange {
    package var json: JSON {
        let pointer = JSON.string(Self.pointer(to: path))
        switch operation {
        case .add(let value): return ["op": "add", "path": pointer, "value": value]
        case .replace(let value): return ["op": "replace", "path": pointer, "value": value]
        case .remove: return ["op": "remove", "path": pointer]
        case .move(let index):
            let source = Self.pointer(to: path.dropLast() + [String(index)])
            return ["op": "move", "from": .string(source), "path": pointer]
        }
    }

    init(_ json: JSON) throws(FormatError) {
        let fields = try Fields(json, of: "a change")
        path = try Self.path(at: fields.required("path"))
        switch try fields.required("op") as String {
        case "add": operation = .add(try fields.required("value"))
        case "replace": operation = .replace(try fields.required("value"))
        case "remove": operation = .remove
        case "move":
            let source = try Self.path(at: fields.required("from"))
            guard source.dropLast() == path.dropLast(), let index = source.last.flatMap(Self.index) else {
                throw FormatError("a move must stay within one array")
            }
            operation = .move(from: index)
        case let other: throw FormatError("\(quoted(other)) is not a kind of change")
        }
    }

    /// The array index that a part of a path stands for, if it is spelled as one.
    static func index(_ part: String) -> Int? {
        Int(part).flatMap { $0 >= 0 && String($0) == part ? $0 : nil }
    }

    /// The path as a JSON Pointer (RFC 6901).
    package static func pointer(to path: [String]) -> String { path.map { "/" + escaped($0) }.joined() }

    /// The path that a JSON Pointer spells.
    package static func path(at pointer: String) throws(FormatError) -> [String] {
        let limit = RecordingFormat.depthLimit
        let parts = pointer.unicodeScalars.split(
            separator: "/", maxSplits: limit + 1, omittingEmptySubsequences: false)
        guard parts[0].isEmpty else {
            throw FormatError("the path \(quoted(pointer)) must start with a slash")
        }
        // Without this, change after change could nest the state until it overflows the stack.
        guard parts.dropFirst().count <= limit else { throw FormatError("a path is more than \(limit) deep") }
        return try parts.dropFirst().map(String.init).map { written throws(FormatError) in
            guard written.unicodeScalars.contains("~") else { return written }
            let part = written.replacingOccurrences(of: "~1", with: "/", options: .literal)
                .replacingOccurrences(of: "~0", with: "~", options: .literal)
            if escaped(part) == written { return part }
            throw FormatError("the path \(quoted(pointer)) has a stray tilde")
        }
    }

    /// The search is literal: a slash followed by a combining mark is one Character, and would slip through.
    private static func escaped(_ part: String) -> String {
        guard part.unicodeScalars.contains(where: { $0 == "~" || $0 == "/" }) else { return part }
        return part.replacingOccurrences(of: "~", with: "~0", options: .literal)
            .replacingOccurrences(of: "/", with: "~1", options: .literal)
    }
}
