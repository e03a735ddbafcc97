/// What differs between two copies of an ``IdentifiedList``, from ``IdentifiedList/changes(since:)``.
///
/// Rows are matched by id. To turn the old list into the new one, take out the removed and moved rows from the back,
/// put in the inserted and moved rows from the front, and replace the edited rows.
///
/// If ids repeat, a removed row's id may still be in the new list, and an inserted row's may have been in the old.
public struct IdentifiedListChanges<ID: Hashable> {
    /// The rows that only the old list has, with their positions in it, in ascending order.
    public private(set) var removed: [(id: ID, index: Int)] = []

    /// The rows that only the new list has, with their positions in it, in ascending order.
    public private(set) var inserted: [(id: ID, index: Int)] = []

    /// The rows that changed places with others, in their new order. It is empty if the order is the same.
    ///
    /// A row has not moved if it only shifted because others were inserted, removed or moved.
    public private(set) var moved: [(id: ID, oldIndex: Int, index: Int)] = []

    /// The rows of both lists that may have been edited, in their new order. Every other row is an unchanged copy.
    ///
    /// A row that was given an equal value may be among them. An object that was changed in place is not.
    public private(set) var edited: [(id: ID, oldIndex: Int, index: Int)] = []

    /// Whether no row was removed, inserted, moved or edited.
    public var isEmpty: Bool { removed.isEmpty && inserted.isEmpty && moved.isEmpty && edited.isEmpty }
}

extension IdentifiedListChanges: Sendable where ID: Sendable {}

extension IdentifiedList {
    /// Returns what differs between an earlier copy of this list and this one. It never calls the rows' `==`.
    ///
    /// ```swift
    /// let changes = todos.changes(since: saved)
    /// for row in changes.removed { database.delete(row.id) }
    /// for row in changes.edited { database.update(todos[row.index]) }
    /// ```
    ///
    /// - Complexity: O(*k* log *n*), where *k* rows were inserted, removed, moved or written to since the copies were
    ///   one. Sorting, filtering and decoding make a new list, for which *k* is every row.
    @inlinable public func changes(since old: Self) -> IdentifiedListChanges<Element.ID> {
        var before: [Placement<Element.ID>] = []
        var after: [Placement<Element.ID>] = []
        var edited: [(id: Element.ID, oldIndex: Int, index: Int)] = []
        old.rows.forEachUnshared(with: rows) { slot, oldRow, newRow in
            if case let oldRow?? = oldRow, case let newRow?? = newRow,
                slots.hasSameRow(inSlot: slot, as: old.slots)
            {
                if ValueComparison.isUntouched(oldRow, newRow) { return }
                return edited.append(
                    (newRow.id, old.slots.position(ofSlot: slot), slots.position(ofSlot: slot)))
            }
            if case let row?? = oldRow { before.append((row.id, slot, old.slots.position(ofSlot: slot))) }
            if case let row?? = newRow { after.append((row.id, slot, slots.position(ofSlot: slot))) }
        }
        before.sort { $0.position < $1.position }
        after.sort { $0.position < $1.position }
        return IdentifiedListChanges(from: before, to: after, editedInPlace: edited) {
            !ValueComparison.isUntouched(old.rows[$0.slot]!, rows[$1.slot]!)
        }
    }
}

/// Where a row is in one copy of a list.
@usableFromInline typealias Placement<ID> = (id: ID, slot: Int, position: Int)

extension IdentifiedListChanges {
    /// Matches rows by id, and those that share an id in order. Rows that are in neither `old` nor `new` have stayed in place.
    @usableFromInline init(
        from old: [Placement<ID>], to new: [Placement<ID>],
        editedInPlace: [(id: ID, oldIndex: Int, index: Int)],
        isEdited: (Placement<ID>, Placement<ID>) -> Bool
    ) {
        edited = editedInPlace
        defer { if edited.count > 1 { edited.sort { $0.index < $1.index } } }
        guard !old.isEmpty && !new.isEmpty else {
            if !old.isEmpty { removed = old.map { ($0.id, $0.position) } }
            if !new.isEmpty { inserted = new.map { ($0.id, $0.position) } }
            return
        }
        var unmatched = Dictionary(grouping: old.indices.reversed()) { old[$0].id }
        var pairs: [(old: Int, new: Int)] = []
        for (rank, row) in new.enumerated() {
            if let match = unmatched[row.id]?.popLast() {
                pairs.append((match, rank))
            } else {
                inserted.append((row.id, row.position))
            }
        }
        removed = unmatched.values.joined().sorted().map { (old[$0].id, old[$0].position) }

        // A position less its rank counts the rows before it that stayed in place. A row that passed one has moved.
        let passedNone = pairs.filter { old[$0.old].position - $0.old == new[$0.new].position - $0.new }
        let unmoved = longestRisingRun(in: passedNone.map(\.old))
        for pair in pairs {
            let row = (id: new[pair.new].id, oldIndex: old[pair.old].position, index: new[pair.new].position)
            if !unmoved.contains(pair.old) { moved.append(row) }
            if isEdited(old[pair.old], new[pair.new]) { edited.append(row) }
        }
    }
}

/// The most of these distinct numbers that rise from left to right.
private func longestRisingRun(in numbers: [Int]) -> Set<Int> {
    var lowestEndByLength: [Int] = []
    var predecessors: [Int: Int] = [:]
    for number in numbers {
        let length = lowestEndByLength.partitionPoint { $0 > number }
        if length > 0 { predecessors[number] = lowestEndByLength[length - 1] }
        if length < lowestEndByLength.count {
            lowestEndByLength[length] = number
        } else {
            lowestEndByLength.append(number)
        }
    }
    return lowestEndByLength.last.map { Set(sequence(first: $0) { predecessors[$0] }) } ?? []
}
