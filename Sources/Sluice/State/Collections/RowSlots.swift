/// Where the rows of an ``IdentifiedList`` are stored, by their positions and by the hashes of their ids.
///
/// Each row has a slot: a number that stays the same while other rows come and go. The list stores its rows by slot. An
/// edit that keeps a row's id does not touch this, so keeping a copy costs nothing until rows come, go or move.
@usableFromInline package struct RowSlots: Sendable {
    fileprivate enum Entry {
        /// The stamp is unique to the moment when the row was put in its place.
        case row(hash: Int32, stamp: UInt64)
        case free(next: Int32?)

        var stamp: UInt64? { if case .row(_, let stamp) = self { stamp } else { nil } }
    }

    fileprivate struct Tables {
        var entries = ChunkedArray<Entry>()
        var firstFreeSlot: Int32?
        var lastPlacedSlot = 0
        var index = SlotIndex()
        var order = SlotOrder()
    }

    /// Empty, or one element. It is a box, so that copying a list retains one reference for all the tables.
    private var tables: [Tables] = []
    /// Copies with the same stamp have the same ids in the same order and the same slots.
    private var stamp: UInt64 = 0
    @usableFromInline private(set) var count = 0
    /// These two repeat the order's own. Reading them from it would copy the order for every row that is visited.
    @usableFromInline private(set) var straightCount = 0
    @usableFromInline private(set) var flat: FlatSlots?

    @usableFromInline init(capacity: Int = 0) {
        guard capacity > 0 else { return }
        tables = [Tables()]
        tables[0].index.reserveCapacity(capacity)
    }

    /// Whether neither copy has had a row inserted, removed or moved since they were one.
    @usableFromInline package func isIdentical(to other: Self) -> Bool { stamp == other.stamp }

    /// Whether a slot that both copies use holds the same row, which has not been moved.
    @usableFromInline func hasSameRow(inSlot slot: Int, as other: Self) -> Bool {
        isIdentical(to: other) || tables[0].entries[slot].stamp == other.tables[0].entries[slot].stamp
    }

    /// The slots, in the list's order, of each hash that several rows have.
    @usableFromInline var repeats: [Int32: [Int]] { count == 0 ? [:] : tables[0].index.repeats }

    // MARK: Finding

    @inlinable func slot(at position: Int) -> Int {
        position < straightCount ? position : flat?.slot(at: position) ?? searchSlot(at: position)
    }

    /// If a search were inlined, the compiler would copy the order for every position, searched or not.
    @usableFromInline @inline(never) func searchSlot(at position: Int) -> Int {
        tables[0].order.slot(at: position)
    }

    @usableFromInline func position(ofSlot slot: Int) -> Int {
        slot < straightCount ? slot : tables[0].order.position(of: slot)
    }

    @usableFromInline func firstSlot(hash: Int32) -> Int? {
        count == 0 ? nil : tables[0].index.firstSlot(hash: hash)
    }

    /// The position of the row that was last inserted or given another id, unless it has been removed.
    @usableFromInline var lastPlacedPosition: Int? {
        guard count > 0, case .row = tables[0].entries[tables[0].lastPlacedSlot] else { return nil }
        return position(ofSlot: tables[0].lastPlacedSlot)
    }

    // MARK: Changing

    /// Returns the new row's slot, which is a free one or the next after all others.
    @usableFromInline mutating func insert(hash: Int32, at position: Int) -> Int {
        if tables.isEmpty { tables = [Tables()] }
        stamp = uniqueNumber()
        let slot = tables[0].takeFreeSlot()
        tables[0].order.insert(slot, at: position)
        tables[0].register(slot, hash: hash, stamp: stamp)
        didChangeOrder()
        return slot
    }

    @usableFromInline mutating func remove(slot: Int, at position: Int) {
        stamp = uniqueNumber()
        tables[0].unregister(slot)
        tables[0].order.remove(at: position)
        tables[0].entries[slot] = .free(next: tables[0].firstFreeSlot)
        tables[0].firstFreeSlot = Int32(slot)
        didChangeOrder()
    }

    @usableFromInline mutating func replaceID(inSlot slot: Int, hash: Int32) {
        stamp = uniqueNumber()
        tables[0].unregister(slot)
        tables[0].register(slot, hash: hash, stamp: stamp)
    }

    private mutating func didChangeOrder() {
        count = tables[0].order.count
        straightCount = tables[0].order.straightCount
        flat = tables[0].order.flat
    }
}

extension RowSlots.Tables {
    mutating func takeFreeSlot() -> Int {
        guard let slot = firstFreeSlot.map(Int.init), case .free(let next) = entries[slot] else {
            return entries.count
        }
        firstFreeSlot = next
        return slot
    }

    mutating func register(_ slot: Int, hash: Int32, stamp: UInt64) {
        entries.put(.row(hash: hash, stamp: stamp), at: slot)
        lastPlacedSlot = slot
        index.insert(slot, hash: hash, order: order)
    }

    mutating func unregister(_ slot: Int) {
        if case .row(let hash, _) = entries[slot] { index.remove(slot, hash: hash) }
    }
}
