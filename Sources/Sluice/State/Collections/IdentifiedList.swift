/// An ordered collection that finds an element by its id in constant time, and whose copies share storage.
///
/// ```swift
/// var todos: IdentifiedList = [Todo(id: 3), Todo(id: 7)]
/// todos[id: 7]?.isDone = true
/// todos.remove(id: 3)
/// ```
///
/// Prefer it to an `Array` for the rows of a list. A view holds the previous state, so each edit of an array
/// copies every row, where this list copies the few around the edit. Inserting, removing and moving a row take
/// amortised logarithmic time anywhere in the list. ``changes(since:)`` tells what differs between two copies
/// without visiting what they share.
///
/// Otherwise it behaves as an array does. It keeps elements with equal ids, and a lookup by id finds the first of
/// them. An edit may change the id of a value. An object must keep its id while it is in the list, which cannot
/// see such a change.
public struct IdentifiedList<Element: Identifiable> {
    /// By slot. A free slot has nil, and so has one that `subscript(id:)` has emptied so that editing copies nothing.
    @usableFromInline var rows = ChunkedArray<Element?>()
    /// A copy of this stays identical to it for as long as rows are only edited.
    @usableFromInline package var slots = RowSlots()

    /// Creates an empty list.
    @inlinable public init() {}

    /// The id of each element, in order.
    ///
    /// - Complexity: O(*n*)
    @inlinable public var ids: [Element.ID] { map { $0.id } }

    /// Returns the position of the first element with this id, or nil if there is none.
    ///
    /// - Complexity: O(log *n*)
    @inlinable public func index(id: Element.ID) -> Int? {
        guard let slot = slot(id: id) else { return nil }
        return slots.position(ofSlot: slot)
    }

    /// Returns whether an element has this id.
    @inlinable public func contains(id: Element.ID) -> Bool { slot(id: id) != nil }

    /// Reads, or edits in place, the first element with this id.
    ///
    /// Assigning nil removes the element. Assigning an element when none has the id appends it.
    @inlinable public subscript(id id: Element.ID) -> Element? {
        get { slot(id: id).flatMap { rows[$0] } }
        _modify {
            // A `yield` in each of two branches would cost every edit a second coroutine frame on the heap.
            let slot = slot(id: id)
            var element = slot.flatMap { rows[$0].take() }
            defer { putBack(element, in: slot, oldID: id) }
            yield &element
        }
    }

    /// Removes and returns the first element with this id, or returns nil if there is none.
    @discardableResult
    @inlinable public mutating func remove(id: Element.ID) -> Element? {
        index(id: id).map { remove(at: $0) }
    }

    /// Moves the elements at `offsets`, keeping their order, to just before the element now at `destination`.
    ///
    /// The arguments are those of SwiftUI's `onMove`. A destination of `endIndex` moves them to the end.
    @inlinable public mutating func move(fromOffsets offsets: some Sequence<Int>, toOffset destination: Int) {
        precondition(destination >= 0 && destination <= endIndex, "Index out of range")
        let offsets = Set(offsets).sorted()
        let moved = offsets.map { self[$0] }
        for offset in offsets.reversed() { removeRow(at: offset) }
        insert(contentsOf: moved, at: destination - offsets.partitionPoint { $0 >= destination })
    }
}

extension IdentifiedList: Sendable where Element: Sendable {}

extension IdentifiedList: RandomAccessCollection, MutableCollection, RangeReplaceableCollection {
    /// The position of the first element, which is always zero.
    @inlinable public var startIndex: Int { 0 }

    /// The position after the last element.
    @inlinable public var endIndex: Int { slots.count }

    /// Reads, or edits in place, the element at a position.
    @inlinable public subscript(position: Int) -> Element {
        get { rows[slots.slot(at: position)]! }
        _modify {
            let slot = slots.slot(at: position)
            let id = rows[slot]!.id
            defer { finishEdit(in: slot, oldID: id) }
            yield &rows[slot]!
        }
    }

    /// Creates a list of the elements of a sequence.
    @inlinable public init(_ elements: some Sequence<Element>) {
        // Allocating the rows together, before the ids, makes iterating over them several times faster.
        for element in elements { rows.append(element) }
        slots = RowSlots(capacity: rows.count)
        for slot in 0..<rows.count { _ = slots.insert(hash: Self.hash(of: rows[slot]!.id), at: slot) }
    }

    /// Adds an element at the end.
    @inlinable public mutating func append(_ element: Element) { insertRow(element, at: endIndex) }

    /// Replaces a range of elements with any number of others.
    @inlinable public mutating func replaceSubrange(
        _ range: Range<Int>, with newElements: some Collection<Element>
    ) {
        precondition(range.lowerBound >= 0 && range.upperBound <= endIndex, "Range out of bounds")
        for position in range.reversed() { removeRow(at: position) }
        for (offset, element) in newElements.enumerated() {
            insertRow(element, at: range.lowerBound + offset)
        }
        shrinkIfMostlyFree()
    }

    /// Sorts the list, keeping the order of elements that compare equal.
    @inlinable public mutating func sort(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows
    {
        self = Self(try sorted(by: areInIncreasingOrder))
    }

    /// Removes the elements that satisfy a predicate. If it throws, the list is unchanged.
    @inlinable public mutating func removeAll(where shouldBeRemoved: (Element) throws -> Bool) rethrows {
        let removed = try indices.filter { try shouldBeRemoved(self[$0]) }
        for position in removed.reversed() { removeRow(at: position) }
        shrinkIfMostlyFree()
    }
}

// MARK: - Keeping the rows and their ids in step

extension IdentifiedList {
    @inlinable func slot(id: Element.ID) -> Int? {
        let hash = Self.hash(of: id)
        guard let first = slots.firstSlot(hash: hash) else { return nil }
        return rows[first]?.id == id ? first : slots.repeats[hash]?.first { rows[$0]?.id == id }
    }

    @inlinable static func hash(of id: Element.ID) -> Int32 { Int32(truncatingIfNeeded: id.hashValue) }

    /// Whether two rows have the same id.
    var hasRepeats: Bool { slots.repeats.values.contains { Set($0.map { rows[$0]?.id }).count < $0.count } }

    @inlinable mutating func insertRow(_ element: Element, at position: Int) {
        rows.put(element, at: slots.insert(hash: Self.hash(of: element.id), at: position))
    }

    @inlinable mutating func removeRow(at position: Int) {
        let slot = slots.slot(at: position)
        slots.remove(slot: slot, at: position)
        rows[slot] = nil
    }

    @inlinable mutating func putBack(_ element: Element?, in slot: Int?, oldID: Element.ID) {
        guard let slot else {
            if let element { append(element) }
            return
        }
        guard let element else {
            removeRow(at: slots.position(ofSlot: slot))
            return shrinkIfMostlyFree()
        }
        if element.id != oldID { slots.replaceID(inSlot: slot, hash: Self.hash(of: element.id)) }
        rows[slot] = element
    }

    @inlinable mutating func finishEdit(in slot: Int, oldID: Element.ID) {
        let newID = rows[slot]!.id
        if newID != oldID { slots.replaceID(inSlot: slot, hash: Self.hash(of: newID)) }
    }

    /// Gives back the memory of free slots. The removals that came before it pay for the rebuilding.
    @inlinable mutating func shrinkIfMostlyFree() {
        if rows.count > 64, count < rows.count / 8 { self = Self(self) }
    }
}
