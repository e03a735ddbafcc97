import Foundation

/// Writes the text of one value, and stops reading the value once the text reaches its limit.
struct ValueWriter {
    private(set) var text = ""
    private let printer: ValuePrinter
    private var room: Int
    private var openObjects: [ObjectIdentifier] = []
    private var opensKeyedCollections = true

    init(_ printer: ValuePrinter) {
        self.printer = printer
        room = max(printer.maxLength, 0)
    }

    /// Text by which to order a key that is not `Comparable`. It is never shown.
    static func sortKey(of key: Any) -> String {
        var writer = ValueWriter(ValuePrinter(payloads: .shown))
        // Ordering the sets inside keys too would take exponential time on a graph of objects.
        writer.opensKeyedCollections = false
        writer.write(key)
        return writer.text
    }

    /// Writes a value that stands alone, so that a case needs the name of its type.
    mutating func writeRoot(_ value: Any, typeName: String) {
        switch (Shape(of: value), printer.payloads) {
        case (.enumCase(let name, _), .hidden):
            append("\(typeName).\(name)")
        case (_, .hidden), (.opaque, .shown):
            append(typeName)
        case (.enumCase, .shown):
            append(typeName)
            write(value)
        case (.record(let fields), .shown):
            write(record: value, named: typeName, fields, depth: 0)
        case (_, .shown):
            write(value)
        }
    }

    mutating func write(_ value: Any, depth: Int = 0) {
        guard !isFull else { return }
        switch Shape(of: value) {
        case .atom:
            write(atom: value)
        case .opaque:
            append("\(type(of: value))")
        case .secret:
            append("<secret>")
        case .optional(let wrapped):
            if let wrapped { write(wrapped, depth: depth) } else { append("nil") }
        case .enumCase(let name, let fields):
            append(".\(name)")
            if !fields.isEmpty { write(fields, depth: depth) }
        case .record(let fields):
            write(record: value, named: "\(type(of: value))", fields, depth: depth)
        case .list(let list):
            let elements = list.first(width(at: depth))
            writeItems(elements, of: list.count) { $0.write($1, depth: depth + 1) }
        case .keyed(let keyed):
            write(keyed, depth: depth)
        }
    }

    private mutating func write(atom: Any) {
        guard let string = Atom.quotedText(of: atom) else { return append(Atom.text(of: atom)) }
        let shown = string.unicodeScalars.prefix(max(printer.maxLength / 2, 0))
        append("\"")
        for scalar in shown { append(scalar == "\"" || scalar == "\\" ? "\\\(scalar)" : String(scalar)) }
        append(shown.endIndex == string.endIndex ? "\"" : "\"…")
    }

    private mutating func write(record: Any, named name: String, _ fields: [Shape.Field], depth: Int) {
        if let type = record as? Any.Type { return append("\(type).self") }
        if type(of: record) is NSError.Type, let error = record as? NSError {
            return append("\(name)(domain: \(error.domain), code: \(error.code))")
        }
        if fields.isEmpty { return append(name) }

        let isTuple = name.hasPrefix("(")
        if !isTuple { append(name) }
        guard let object = asObject(record).map(ObjectIdentifier.init) else {
            return write(fields, depth: depth)
        }
        guard !openObjects.contains(object) else { return append("(<cycle>)") }
        openObjects.append(object)
        write(fields, depth: depth)
        openObjects.removeLast()
    }

    private mutating func write(_ fields: [Shape.Field], depth: Int) {
        guard depth < maxDepth else { return append("(…)") }
        append("(")
        for (index, field) in fields.enumerated() where !isFull {
            if index > 0 { append(", ") }
            if let label = field.label { append("\(label): ") }
            write(field.value, depth: depth + 1)
        }
        append(")")
    }

    private mutating func write(_ keyed: any KeyedCollection, depth: Int) {
        if keyed.count == 0 { return append(keyed.isSet ? "[]" : "[:]") }
        let width = opensKeyedCollections ? width(at: depth) : 0
        writeItems(width > 0 ? keyed.first(width) : [], of: keyed.count) { writer, entry in
            writer.write(entry.key, depth: depth + 1)
            if keyed.isSet { return }
            writer.append(": ")
            writer.write(entry.value, depth: depth + 1)
        }
    }

    private mutating func writeItems<Item>(_ items: [Item], of count: Int, each: (inout Self, Item) -> Void) {
        append("[")
        for (index, item) in items.enumerated() where !isFull {
            if index > 0 { append(", ") }
            each(&self, item)
        }
        if count > items.count { append(items.isEmpty ? "… \(count)" : ", … \(count - items.count) more") }
        append("]")
    }

    private func width(at depth: Int) -> Int {
        depth < maxDepth ? max(min(printer.maxWidth, room), 0) : 0
    }

    /// Each level takes stack, so a printer cannot ask for more than this.
    private var maxDepth: Int { min(printer.maxDepth, 100) }

    private var isFull: Bool { room < 0 }

    private mutating func append(_ string: String) {
        for scalar in string.unicodeScalars {
            guard !isFull else { return }
            let escaped = scalar.escapingControls
            room -= escaped.unicodeScalars.count
            text += isFull ? "…" : escaped
        }
    }
}
