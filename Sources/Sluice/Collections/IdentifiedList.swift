/// An ordered collection that finds an element by its id in constant time, and whose copies share storage.
///
/// ```swift
/// var todos: IdentifiedList = [Todo(id: 3), Todo(id: 7)]
/// todos[id: 7]?.isDone = true
/// todos.remove(id: 3)
/// ```
///
/// Prefer it to an `Array` for the rows of a list. A view holds the previous state, so each edit of an array
/// copies every row, where this list copies the few around the edit. Comparing the two versions skips what they
/// share. Appending takes amortised constant time; inserting or removing before the end takes linear time.
///
/// Otherwise it behaves as an array does. It keeps elements with equal ids, and a lookup by id finds the first of
/// them. An edit may change the id of a value. An object must keep its id while it is in the list, which cannot
/// see such a change.
public struct IdentifiedList<Element: Identifiable> {
    /// Never nil outside `subscript(id:)`, which takes an element out so that editing it copies nothing.
    @usableFromInline var elements = ChunkedArray<Element?>()
    @usableFromInline var positions = PositionIndex()
    /// Lists with the same stamp have the same ids in the same order. An edit that keeps the id keeps the stamp.
    @usableFromInline package var membership: UInt64 = 0

    /// Creates an empty list.
    @inlinable public init() {}

    /// The id of each element, in order.
    ///
    /// - Complexity: O(*n*)
    @inlinable public var ids: [Element.ID] { map { $0.id } }

    /// Returns the position of the first element with this id, or nil if there is none.
    @inlinable public func index(id: Element.ID) -> Int? {
        positions.firstPosition(hash: id.hashValue) { holds(id, at: $0) }
    }

    /// Returns whether an element has this id.
    @inlinable public func contains(id: Element.ID) -> Bool { index(id: id) != nil }

    /// Reads, or edits in place, the first element with this id.
    ///
    /// Assigning nil removes the element. Assigning an element when none has the id appends it.
    @inlinable public subscript(id id: Element.ID) -> Element? {
        get { index(id: id).map { self[$0] } }
        _modify {
            // A `yield` in each of two branches would cost every edit a second coroutine frame on the heap.
            let position = index(id: id)
            var element = position.flatMap { elements[$0].take() }
            defer { putBack(element, at: position, oldID: id) }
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
        let (range, order) = reordering(moving: Set(offsets), to: destination)
        replaceSubrange(range, with: order.map { self[$0] })
    }
}

extension IdentifiedList: Sendable where Element: Sendable {}

extension IdentifiedList: RandomAccessCollection, MutableCollection, RangeReplaceableCollection {
    /// The position of the first element, which is always zero.
    @inlinable public var startIndex: Int { 0 }

    /// The position after the last element.
    @inlinable public var endIndex: Int { elements.count }

    /// Reads, or edits in place, the element at a position.
    @inlinable public subscript(position: Int) -> Element {
        get { elements[position]! }
        _modify {
            let id = self[position].id
            defer { finishEdit(at: position, oldID: id) }
            yield &elements[position]!
        }
    }

    /// Adds an element at the end, in amortised constant time.
    @inlinable public mutating func append(_ element: Element) {
        elements.append(element)
        register(element.id, at: endIndex - 1)
    }

    /// Replaces a range of elements with any number of others.
    @inlinable public mutating func replaceSubrange(
        _ range: Range<Int>, with newElements: some Collection<Element>
    ) {
        precondition(range.lowerBound >= 0 && range.upperBound <= endIndex, "Range out of bounds")
        for position in range.reversed() { unregister(self[position].id, at: position) }
        splice(newElements.map { $0 }, over: range)
    }

    /// Exchanges the elements at two positions, in constant time.
    @inlinable public mutating func swapAt(_ first: Int, _ second: Int) {
        guard first != second else { return }
        let (one, other) = (self[first], self[second])
        unregister(one.id, at: first)
        unregister(other.id, at: second)
        elements[first] = other
        elements[second] = one
        register(other.id, at: first)
        register(one.id, at: second)
    }

    /// Sorts the list, keeping the order of elements that compare equal.
    @inlinable public mutating func sort(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows
    {
        self = Self(try sorted(by: areInIncreasingOrder))
    }

    /// Removes the elements that satisfy a predicate. If it throws, the list is unchanged.
    @inlinable public mutating func removeAll(where shouldBeRemoved: (Element) throws -> Bool) rethrows {
        let kept: [Element] = try filter { try !shouldBeRemoved($0) }
        if kept.count < count { self = Self(kept) }
    }
}

// MARK: - For the store

// MARK: - Keeping the index right

extension IdentifiedList {
    @inlinable func holds(_ id: Element.ID, at position: Int) -> Bool {
        // An object that changed its id unseen leaves an entry behind, which may point past the end.
        position < endIndex && elements[position]?.id == id
    }

    @inlinable mutating func putBack(_ element: Element?, at position: Int?, oldID: Element.ID) {
        if let position {
            elements[position] = element
            finishEdit(at: position, oldID: oldID)
        } else if let element {
            append(element)
        }
    }

    @inlinable mutating func finishEdit(at position: Int, oldID: Element.ID) {
        let newID = elements[position]?.id
        guard newID != oldID else { return }
        unregister(oldID, at: position)
        if let newID { register(newID, at: position) } else { splice([], over: position..<position + 1) }
    }

    /// Puts new elements in the place of some that have been unregistered.
    @inlinable mutating func splice(_ newElements: [Element?], over range: Range<Int>) {
        if newElements.count != range.count, range.upperBound < endIndex {
            positions.shift(from: range.upperBound, by: newElements.count - range.count)
        }
        elements.replaceSubrange(range, with: newElements)
        for position in range.lowerBound..<range.lowerBound + newElements.count {
            register(self[position].id, at: position)
        }
    }

    @inlinable mutating func register(_ id: Element.ID, at position: Int) {
        let hash = id.hashValue
        let first = positions.firstPosition(hash: hash) { holds(id, at: $0) }
        positions.insert(position, hash: hash, first: first)
        membership = uniqueNumber()
    }

    @inlinable mutating func unregister(_ id: Element.ID, at position: Int) {
        let hash = id.hashValue
        // After an edit the element at `position` no longer has this id, so `holds` alone would miss it.
        let first = positions.firstPosition(hash: hash) { $0 == position || holds(id, at: $0) }
        if let first { positions.remove(position, hash: hash, first: first) }
        membership = uniqueNumber()
    }
}

/// The positions that a move disturbs, and the same positions in their new order.
@usableFromInline func reordering(moving moved: Set<Int>, to destination: Int) -> (Range<Int>, [Int]) {
    let start = moved.reduce(destination) { min($0, $1) }
    let end = moved.reduce(destination) { max($0, $1 + 1) }
    let before = (start..<destination).filter { !moved.contains($0) }
    let after = (destination..<end).filter { !moved.contains($0) }
    return (start..<end, before + moved.sorted() + after)
}
