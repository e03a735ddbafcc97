/// Two lists of one type, read by position.
struct ListPair {
    let oldCount: Int
    let newCount: Int
    let old: (Int) -> Any
    let new: (Int) -> Any
    let isSurelyEqual: (_ old: Int, _ new: Int) -> Bool
    let hasIDs: Bool

    init?<List: Collection>(_ old: List, _ new: Any) {
        guard let new = new as? List else { return nil }
        self.init(old: Array(old), new: Array(new))
    }

    private init<Element>(old: [Element], new: [Element]) {
        let isEqual = quickEquality(of: Element.self)
        (oldCount, newCount) = (old.count, new.count)
        self.old = { old[$0] }
        self.new = { new[$0] }
        isSurelyEqual = { isEqual(old[$0], new[$1]) }
        hasIDs = Element.self is any Identifiable.Type
    }
}

/// One step from an old list to a new one, by position.
enum ListEdit {
    /// These two stand for each other, and may differ inside.
    case paired(old: Int, new: Int)
    case moved(old: Int, new: Int)
    case removed(old: Int)
    case inserted(new: Int)
}

extension ListPair {
    /// The steps from the old list to the new. Elements that are known to be equal are left out.
    func edits() -> [ListEdit] {
        var (old, new) = (0..<oldCount, 0..<newCount)
        var (head, tail): ([ListEdit], [ListEdit]) = ([], [])
        while let i = old.first, let j = new.first, match(i, j, noting: &head) {
            (old, new) = (old.dropFirst(), new.dropFirst())
        }
        while let i = old.last, let j = new.last, match(i, j, noting: &tail) {
            (old, new) = (old.dropLast(), new.dropLast())
        }
        let middle = hasIDs ? editsByID(old, new) : fewestEdits(old, new) ?? editsByPosition(old, new)
        return head + middle + tail.reversed()
    }

    func isEqual(_ i: Int, _ j: Int) -> Bool {
        isSurelyEqual(i, j) || !Comparer.differs(old(i), new(j))
    }

    private func match(_ i: Int, _ j: Int, noting edits: inout [ListEdit]) -> Bool {
        guard hasIDs else { return isEqual(i, j) }
        if isSurelyEqual(i, j) { return true }
        guard id(of: old(i)) == id(of: new(j)) else { return false }
        edits.append(.paired(old: i, new: j))
        return true
    }

    private func editsByPosition(_ old: Range<Int>, _ new: Range<Int>) -> [ListEdit] {
        zip(old, new).map(ListEdit.paired) + old.dropFirst(new.count).map(ListEdit.removed)
            + new.dropFirst(old.count).map(ListEdit.inserted)
    }
}
