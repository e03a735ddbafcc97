import Foundation
import SluicePlugins

/// Writes the page while the recording is read: markup, the steps as blocks of JSON, then the script.
///
/// `recording.js` reads what this writes.
struct PageWriter {
    /// A browser cannot hold a million steps in one string.
    private static let stepsPerBlock = 5_000
    private static let scripts = [
        "values", "recording", "history", "widgets", "timeline", "details", "server", "state", "main",
    ]

    private let file: Descriptor
    private var steps: [JSON] = []
    /// Texts that repeat, such as type names, are written once and referred to by number.
    private var names: [JSON] = []
    private var numberOfName: [String: Int] = [:]

    /// Writes the beginning of the page.
    init(file: Descriptor) throws {
        self.file = file
        try file.write(Self.part("page.html") + "<style>\n".utf8 + Self.part("page.css") + "</style>\n".utf8)
    }

    mutating func add(_ entry: RecordingEntry) throws {
        steps.append(row(for: entry))
        if steps.count == Self.stepsPerBlock { try writeSteps() }
    }

    mutating func end(name: String, header: RecordingHeader, warnings: [String]) throws {
        try writeSteps()
        var header = header
        header.state = Self.exact(header.state)
        let about: JSON = [
            "name": .string(name), "header": header.json, "names": .array(names),
            "warnings": .array(warnings.map(JSON.string)),
        ]
        try write(about, class: "about")
        let scripts = try Self.scripts.flatMap { try Self.part("\($0).js") }
        try file.write("<script>\n\"use strict\";\n".utf8 + scripts + "</script>\n".utf8)
    }

    /// One of the files in `Page`, which the build puts in a folder beside the program.
    private static func part(_ name: String) throws -> [UInt8] {
        let folder = Bundle.module.resourceURL ?? Bundle.module.bundleURL
        return try Array(Data(contentsOf: folder.appending(components: "Page", name)))
    }

    private mutating func writeSteps() throws {
        try write(.array(steps), class: "steps")
        steps.removeAll(keepingCapacity: true)
    }

    private func write(_ json: JSON, class name: String) throws {
        // With no "<" left, no text can close the element or open a comment.
        let pieces = json.bytes.split(separator: UInt8(ascii: "<"), omittingEmptySubsequences: false)
        var block = Array(#"<script type="application/json" class="\#(name)">"#.utf8)
        for (index, piece) in pieces.enumerated() {
            if index > 0 { block += #"\u003c"#.utf8 }
            block += piece
        }
        try file.write(block + "</script>\n".utf8)
    }

    private mutating func row(for entry: RecordingEntry) -> JSON {
        let numbers = [entry.id, entry.parent, entry.root, entry.effect, entry.time, entry.duration]
        let names = [entry.kind.rawValue, entry.type, entry.caseName, entry.site, entry.instanceText]
        let rest = JSON(omittingNil: [
            "value": entry.value.map(Self.exact),
            "changes": entry.changes.isEmpty ? nil : .array(entry.changes.map(Self.row)),
            "text": entry.text.map(JSON.string),
            "sentAs": entry.sentAs.map(JSON.string),
            "broadcast": entry.isBroadcast ? JSON.string("broadcast") : nil,
            "dropped": entry.dropped.map(JSON.string),
            "outcome": entry.outcome.map(JSON.string),
            "error": entry.error.map(JSON.string),
            "valueError": entry.valueError.map(JSON.string),
            "stateError": entry.stateError.map(JSON.string),
        ])
        return .array(
            numbers.map { $0.map { JSON($0) } ?? .null } + names.map { $0.map { number(of: $0) } ?? .null }
                + [rest])
    }

    private mutating func number(of name: String) -> JSON {
        if let number = numberOfName[name] { return JSON(number) }
        numberOfName[name] = names.count
        names.append(.string(name))
        return JSON(names.count - 1)
    }

    private static func row(for change: StateChange) -> JSON {
        let path = JSON.array(change.path.map(JSON.string))
        switch change.operation {
        case .add(let value): return ["add", path, exact(value)]
        case .replace(let value): return ["replace", path, exact(value)]
        case .remove: return ["remove", path]
        case .move(let source): return ["move", path, JSON(source)]
        }
    }

    /// The value in a form that survives JavaScript, which rounds long numbers and reorders numeric keys.
    private static func exact(_ value: JSON) -> JSON {
        switch value {
        case .number(let text) where text.utf8.count > 15 || text.utf8.contains { $0 > UInt8(ascii: "9") }:
            ["n": .string(text)]
        case .array(let elements): .array(elements.map(exact))
        case .object(let members): ["o": .array(members.flatMap { [.string($0.key), exact($0.value)] })]
        default: value
        }
    }
}
