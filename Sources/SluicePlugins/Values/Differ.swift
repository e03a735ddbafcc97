/// Walks two values together and collects their changes, until it has enough.
struct Differ {
    struct Path {
        private var steps = ""
        private(set) var depth = 0

        var text: String { String(steps.trimmingPrefix { $0 == "." }) }

        static func + (path: Path, step: String) -> Path {
            Path(steps: path.steps + step.escapingControls, depth: path.depth + 1)
        }
    }

    /// A difference below this depth is reported as one change here. That bounds the path and the stack.
    private static let maxDepth = 32
    private static let maxKeyLength = 80

    private let printer: ValuePrinter
    private let maxChanges: Int
    private var comparer = Comparer()
    private var changes: [ValueDiff.Change] = []
    private var isTruncated = false

    init(printer: ValuePrinter, maxChanges: Int) {
        self.printer = printer
        self.maxChanges = maxChanges
    }

    var diff: ValueDiff { ValueDiff(changes: changes, isTruncated: isTruncated) }

    mutating func compare(_ old: Any, _ new: Any, at path: Path) {
        guard !isTruncated else { return }
        guard path.depth < Self.maxDepth else {
            if Comparer.differs(old, new) { add(.changed, at: path, old: old, new: new) }
            return
        }
        switch comparer.compare(old, new) {
        case .equal:
            break
        case .different:
            add(.changed, at: path, old: old, new: new)
        case .secrets(let oldValue, let newValue):
            if Comparer.differs(oldValue, newValue) { add(.changed, at: path, old: old, new: new) }
        case .parts(let parts, let knownToDiffer):
            let countBefore = changes.count
            for part in parts { compare(part.old, part.new, at: path + part.step) }
            if knownToDiffer, changes.count == countBefore { add(.changed, at: path, old: old, new: new) }
        case .lists(let lists):
            for edit in lists.edits() where !isTruncated { apply(edit, of: lists, at: path) }
        case .keyed(let keyed):
            compare(keyed, new, at: path)
        }
    }

    private mutating func apply(_ edit: ListEdit, of lists: ListPair, at path: Path) {
        switch edit {
        case .removed(let i):
            add(.removed, at: path + "[\(i)]", old: lists.old(i))
        case .inserted(let j):
            add(.inserted, at: path + "[\(j)]", new: lists.new(j))
        case .moved(let i, let j):
            add(.moved(from: i), at: path + "[\(j)]")
            fallthrough
        case .paired(let i, let j):
            if !lists.isSurelyEqual(i, j) { compare(lists.old(i), lists.new(j), at: path + "[\(j)]") }
        }
    }

    private mutating func compare(_ keyed: any KeyedCollection, _ new: Any, at path: Path) {
        let limit = min(maxChanges - changes.count, .max - 1) + 1
        for entry in keyed.differences(to: new, limit: limit, differ: Comparer.differs) {
            let path = keyed.isSet ? path : path + "[\(text(ofKey: entry.key))]"
            if let old = entry.old, let new = entry.new {
                compare(old, new, at: path)
            } else {
                add(entry.old == nil ? .inserted : .removed, at: path, old: entry.old, new: entry.new)
            }
        }
    }

    private mutating func add(_ kind: ValueDiff.Change.Kind, at path: Path, old: Any? = nil, new: Any? = nil)
    {
        guard changes.count < maxChanges else {
            isTruncated = true
            return
        }
        let texts = printer.payloads == .shown ? texts(old, new) : (nil, nil)
        changes.append(ValueDiff.Change(path: path.text, kind: kind, old: texts.0, new: texts.1))
    }

    private func texts(_ old: Any?, _ new: Any?) -> (String?, String?) {
        if let old = old as? String, let new = new as? String {
            // Two long texts that differ near their ends would be cut to the same beginning.
            let shared = zip(old.unicodeScalars, new.unicodeScalars).prefix { $0 == $1 }.count
            let lead = max(printer.maxLength / 8, 0)
            if shared > lead * 3 {
                let ends = [old, new].map { Substring($0.unicodeScalars.dropFirst(shared - lead)) }
                return ("…" + text(of: ends[0], by: printer), "…" + text(of: ends[1], by: printer))
            }
        }
        return (old.map { text(of: $0, by: printer) }, new.map { text(of: $0, by: printer) })
    }

    private func text(ofKey key: Any) -> String {
        guard printer.payloads == .shown else { return "…" }
        var printer = printer
        printer.maxLength = Self.maxKeyLength
        return text(of: key, by: printer)
    }

    private func text(of value: Any, by printer: ValuePrinter) -> String {
        var rendering = Rendering(printer)
        rendering.write(value)
        return rendering.text
    }
}
