/// Finds the slot of a row from the hash of its id. It holds no ids: the caller says whether a slot is the one it wants.
///
/// One `Dictionary` would be copied whole by each insertion into a shared list. So this is many small ones, which
/// copies share.
struct SlotIndex: Sendable {
    private struct Key: Hashable {
        let hash: Int

        /// Spares a dictionary hashing it a second time.
        func _rawHashValue(seed: Int) -> Int { hash }
    }

    private static var rowsInShard: Int { 64 }

    /// The slot of the first row with each hash. Its length is zero or a power of two.
    private var shards = ChunkedArray<[Key: Int32]>()
    private var count = 0
    /// The slots, in the list's order, of each hash that several rows have.
    private var repeats: [Int: [Int]] = [:]

    var hasRepeats: Bool { !repeats.isEmpty }

    /// The slot of the first row that has this hash and that `matches` accepts.
    func firstSlot(hash: Int, where matches: (Int) -> Bool) -> Int? {
        guard let first = self[hash] else { return nil }
        return matches(first) ? first : repeats[hash]?.first(where: matches)
    }

    /// Records a row that is already in `order`.
    mutating func insert(_ slot: Int, hash: Int, order: SlotOrder) {
        count += 1
        reserveCapacity(count)
        guard let first = self[hash] else {
            self[hash] = slot
            return
        }
        let position = order.position(of: slot)
        var slots = repeats.removeValue(forKey: hash) ?? [first]
        slots.insert(slot, at: slots.partitionPoint { order.position(of: $0) > position })
        self[hash] = slots[0]
        repeats[hash] = slots
    }

    mutating func remove(_ slot: Int, hash: Int) {
        count -= 1
        var slots = repeats.removeValue(forKey: hash) ?? []
        if let offset = slots.lastIndex(of: slot) { slots.remove(at: offset) }
        self[hash] = slots.first
        if slots.count > 1 { repeats[hash] = slots }
    }

    mutating func reserveCapacity(_ needed: Int) {
        guard needed > shards.count * Self.rowsInShard else { return }
        let old = exchange(&shards, with: ChunkedArray())
        while needed > shards.count * Self.rowsInShard || shards.count.nonzeroBitCount > 1 {
            shards.append(Dictionary(minimumCapacity: min(needed, Self.rowsInShard)))
        }
        for shard in 0..<old.count {
            for (key, slot) in old[shard] { self[key.hash] = Int(slot) }
        }
    }

    private subscript(hash: Int) -> Int? {
        get { shards[shard(of: hash)][Key(hash: hash)].map(Int.init) }
        set { shards[shard(of: hash)][Key(hash: hash)] = newValue.map(Int32.init) }
    }

    /// The lowest bits are left for the dictionary to tell its keys apart by.
    private func shard(of hash: Int) -> Int { (hash >> 10) & (shards.count - 1) }
}
