import Foundation
import Sluice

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

    /// It holds the objects, because the address of a freed one could come back as another's.
    private struct ObjectPair: Hashable {
        let old: AnyObject
        let new: AnyObject

        static func == (lhs: Self, rhs: Self) -> Bool { lhs.old === rhs.old && lhs.new === rhs.new }

        func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(old)) }
    }

    /// A difference below this depth is reported as one change here. That bounds the path and the stack.
    private static let maxDepth = 32
    private static let maxKeyLength = 80

    private let printer: ValuePrinter
    private let maxChanges: Int
    /// So that cycles end, and no pair is walked twice.
    private var openedObjects: Set<ObjectPair> = []
    /// What is left to walk, in a differ that only asks whether there is a difference.
    private var waiting: [(old: Any, new: Any)]?
    private var changes: [ValueDiff.Change] = []
    private var isTruncated = false

    init(printer: ValuePrinter, maxChanges: Int) {
        self.printer = printer
        self.maxChanges = maxChanges
    }

    var diff: ValueDiff { ValueDiff(changes: changes, isTruncated: isTruncated) }

    mutating func compare(_ old: Any, _ new: Any, at path: Path) {
        guard !isTruncated else { return }
        guard path.depth < Self.maxDepth else { return compareWhole(old, new, at: path, showing: (old, new)) }
        if let old = asObject(old), let new = asObject(new) {
            guard openedObjects.insert(ObjectPair(old: old, new: new)).inserted else { return }
        }
        guard type(of: old) == type(of: new) else { return add(.changed, at: path, old: old, new: new) }
        let isEqual = isUntouched(boxed: old, new) ? true : equality(of: old, new)
        if isEqual == true { return }

        let countBefore = changes.count
        lookInside(old, new, at: path, isEquatable: isEqual != nil)
        // `==` may see a part that no mirror shows. But a NaN makes it false with no difference.
        if isEqual == false, changes.count == countBefore, !isTruncated, !containsNaN(old) {
            add(.changed, at: path, old: old, new: new)
        }
    }

    private mutating func lookInside(_ old: Any, _ new: Any, at path: Path, isEquatable: Bool) {
        switch (Shape(of: old), Shape(of: new)) {
        case (.atom, .atom):
            let isSame = !isEquatable && "\(old)" == "\(new)" || isNaN(old) && isNaN(new)
            if !isSame { add(.changed, at: path, old: old, new: new) }
        case (.secret(let oldValue), .secret(let newValue)):
            compareWhole(oldValue, newValue, at: path, showing: (old, new))
        case (.record, .record) where old is Any.Type || old is any Actor:
            // These show no properties, so they are the same only as themselves.
            let isSameType = old is Any.Type && old as? Any.Type == new as? Any.Type
            if !isSameType { add(.changed, at: path, old: old, new: new) }
        case (let oldShape, let newShape):
            guard let parts = oldShape.parts(pairedWith: newShape) else {
                return add(.changed, at: path, old: old, new: new)
            }
            for part in parts {
                if isTruncated { break }
                compare(part, at: path + text(of: part.step))
            }
        }
    }

    private mutating func compare(_ part: PartPair, at path: Path) {
        if let position = part.movedFrom {
            add(.moved(from: position), at: path)
        } else if let old = part.old, let new = part.new {
            compare(old, new, at: path)
        } else {
            add(part.old == nil ? .inserted : .removed, at: path, old: part.old, new: part.new)
        }
    }

    /// Whether there is any difference. It keeps its own stack, so a long chain of values cannot overflow the thread's.
    mutating func differs(_ old: Any, _ new: Any) -> Bool {
        var probe = Differ(printer: ValuePrinter(), maxChanges: 0)
        probe.openedObjects = exchange(&openedObjects, with: [])
        probe.waiting = [(old, new)]
        while let next = probe.waiting?.popLast() { probe.compare(next.old, next.new, at: Path()) }
        openedObjects = probe.openedObjects
        return probe.isTruncated
    }

    /// Reports any difference inside two values as one change.
    private mutating func compareWhole(
        _ old: Any, _ new: Any, at path: Path, showing shown: (old: Any, new: Any)
    ) {
        if waiting != nil {
            waiting?.append((old, new))
        } else if differs(old, new) {
            add(.changed, at: path, old: shown.old, new: shown.new)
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
                return ("…" + printer.describe(part: ends[0]), "…" + printer.describe(part: ends[1]))
            }
        }
        let texts = (old.map(printer.describe(part:)), new.map(printer.describe(part:)))
        guard let old, let new, let text = texts.0, text == texts.1 else { return texts }
        return tellingApart(old, new, thatBothPrintAs: text)
    }

    private func tellingApart(_ old: Any, _ new: Any, thatBothPrintAs text: String) -> (String, String) {
        if type(of: old) != type(of: new) {
            return (
                "\(text) as \(MessageName(type: type(of: old)))",
                "\(text) as \(MessageName(type: type(of: new)))"
            )
        }
        if let old = old as? Data, let new = new as? Data {
            let shared = zip(old, new).prefix { $0 == $1 }.count
            return (Atom.text(of: old, from: shared), Atom.text(of: new, from: shared))
        }
        if let old = old as? Date, let new = new as? Date {
            return (Atom.exactText(of: old), Atom.exactText(of: new))
        }
        if case .secret = Shape(of: old) { return (text, text) }
        return (text, asObject(new) == nil ? "\(text) (differs in a part that is not shown)" : text)
    }

    private func text(of step: PartPair.Step) -> String {
        switch step {
        case .name(let name): return name
        case .index(let index): return "[\(index)]"
        case .key(let key):
            var printer = printer
            printer.maxLength = Self.maxKeyLength
            return printer.payloads == .shown ? "[\(printer.describe(part: key))]" : "[…]"
        }
    }
}
