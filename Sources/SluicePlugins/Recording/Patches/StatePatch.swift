/// Finds a short list of changes that turns one state into another.
package struct StatePatch {
    private let looksIntoArrays: Bool
    private var path: [String] = []
    private var changes: [StateChange] = []

    /// - Parameter looksIntoArrays: When false, an array that differs is replaced whole.
    package static func changes(from old: JSON, to new: JSON, looksIntoArrays: Bool = true) -> [StateChange] {
        var patch = StatePatch(looksIntoArrays: looksIntoArrays)
        patch.compare(old, new)
        return patch.changes
    }

    private mutating func compare(_ old: JSON, _ new: JSON) {
        switch (old, new) {
        case (.object(let old), .object(let new)): compare(old, new)
        case (.array(let old), .array(let new)) where looksIntoArrays: compare(old, new)
        default: if old != new { changes.append(StateChange(.replace(new), at: path)) }
        }
    }

    private mutating func compare(_ old: JSON, _ new: JSON, at part: String) {
        path.append(part)
        compare(old, new)
        path.removeLast()
    }

    private mutating func compare(_ old: [JSON.Member], _ new: [JSON.Member]) {
        if old.sharesStorage(with: new) { return }
        if old.elementsEqual(new, by: { $0.key == $1.key }) {
            for (old, new) in zip(old, new) { compare(old.value, new.value, at: new.key) }
            return
        }
        // An enum that changes its case is one change, not a key added and another removed.
        if old.count == 1, new.count == 1 {
            return changes.append(StateChange(.replace(.object(new)), at: path))
        }
        var unmatched = old.byKey
        for member in new {
            if let before = unmatched.removeValue(forKey: member.key) {
                compare(before, member.value, at: member.key)
            } else {
                add(.add(member.value), at: member.key)
            }
        }
        for member in old where unmatched[member.key] != nil { add(.remove, at: member.key) }
    }

    private mutating func compare(_ old: [JSON], _ new: [JSON]) {
        if old.sharesStorage(with: new) { return }
        guard let edit = ArrayEdit(from: old, to: new) else {
            return changes.append(StateChange(.replace(.array(new)), at: path))
        }
        for index in edit.removals.reversed() { add(.remove, at: String(index)) }
        for move in edit.moves { add(.move(from: move.old), at: String(move.new)) }
        for index in edit.insertions { add(.add(new[index]), at: String(index)) }
        for pair in edit.pairs { compare(old[pair.old], new[pair.new], at: String(pair.new)) }
    }

    private mutating func add(_ operation: StateChange.Operation, at part: String) {
        changes.append(StateChange(operation, at: path + [part]))
    }
}
