import Sluice

extension Collection {
    /// The elements that were removed, inserted or moved, or that may differ. Nil for a list of another type.
    func elements(pairedWith new: Any) -> (any Sequence<PartPair>)? {
        guard let new = new as? Self else { return nil }
        if let rows = (self as? any ListWithChanges)?.rows(pairedWith: new) { return rows }
        let lists = ListPair(old: Array(self), new: Array(new))
        return lists.parts(for: lists.edits)
    }
}

/// A list that can tell its edits without a look at every row.
private protocol ListWithChanges {
    func rows(pairedWith new: Any) -> (any Sequence<PartPair>)?
}

extension IdentifiedList: ListWithChanges {
    fileprivate func rows(pairedWith new: Any) -> (any Sequence<PartPair>)? {
        guard let new = new as? Self, !(Element.self is AnyClass) else { return nil }
        return ListPair(old: self, new: new).parts(for: new.changes(since: self).edits())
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

extension IdentifiedListChanges {
    /// The removals, and then the rest in their new order. `start` is added to every position.
    fileprivate func edits(start: Int = 0) -> [ListEdit] {
        var rest = inserted.map { (index: $0.index, edit: ListEdit.inserted(new: start + $0.index)) }
        rest += moved.map { ($0.index, .moved(old: start + $0.oldIndex, new: start + $0.index)) }
        rest += edited.map { ($0.index, .paired(old: start + $0.oldIndex, new: start + $0.index)) }
        let removals = removed.map { ListEdit.removed(old: start + $0.index) }
        return removals + rest.sorted { $0.index < $1.index }.map(\.edit)
    }
}

/// Two versions of a list.
private struct ListPair<List: RandomAccessCollection> where List.Index == Int {
    let old: List
    let new: List
    private let isEqual = quickEquality(of: List.Element.self)
    /// An object's id is its address, which would tell apart two that were built alike.
    private let hasIDs = List.Element.self is any Identifiable.Type && !(List.Element.self is AnyClass)

    /// It is lazy, because a diff reads only its first few changes.
    func parts(for edits: [ListEdit]) -> any Sequence<PartPair> {
        edits.lazy.compactMap { edit -> PartPair? in
            switch edit {
            case .removed(let i): PartPair(step: .index(i), old: old[i])
            case .inserted(let j): PartPair(step: .index(j), new: new[j])
            case .moved(let i, let j): PartPair(step: .index(j), movedFrom: i)
            case .paired(let i, let j):
                isSurelyEqual(i, j) ? nil : PartPair(step: .index(j), old: old[i], new: new[j])
            }
        }
    }

    /// The steps from the old list to the new. The ends that are known to be equal are left out.
    var edits: [ListEdit] {
        var (oldRange, newRange) = (0..<old.count, 0..<new.count)
        var (head, tail): ([ListEdit], [ListEdit]) = ([], [])
        func match(_ i: Int, _ j: Int, noting edits: inout [ListEdit]) -> Bool {
            if isSurelyEqual(i, j) { return true }
            guard hasIDs, id(of: old[i]) == id(of: new[j]) else { return false }
            edits.append(.paired(old: i, new: j))
            return true
        }
        while let i = oldRange.first, let j = newRange.first, match(i, j, noting: &head) {
            (oldRange, newRange) = (oldRange.dropFirst(), newRange.dropFirst())
        }
        while let i = oldRange.last, let j = newRange.last, match(i, j, noting: &tail) {
            (oldRange, newRange) = (oldRange.dropLast(), newRange.dropLast())
        }
        return head + edits(from: oldRange, to: newRange) + tail.reversed()
    }

    /// Both ranges start at the same position.
    private func edits(from oldRange: Range<Int>, to newRange: Range<Int>) -> [ListEdit] {
        guard hasIDs else { return ListEdit.fewest(from: oldRange, to: newRange, by: isSurelyEqual) }
        let changes = IdentifiedListChanges.matching(old[oldRange].map(id), with: new[newRange].map(id))
        return changes.edits(start: newRange.lowerBound)
    }

    private func isSurelyEqual(_ i: Int, _ j: Int) -> Bool { isEqual(old[i], new[j]) }

    private func id(of element: List.Element) -> AnyHashable? { (element as? any Identifiable)?.erasedID }
}

extension Identifiable {
    fileprivate var erasedID: AnyHashable { id }
}
