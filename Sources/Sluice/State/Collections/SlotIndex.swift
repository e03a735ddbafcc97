/// Finds the slots of rows from the hash of their id. It holds no ids: the caller checks which slot is the one it wants.
///
/// A `Dictionary` would be copied whole by each insertion into a shared list. This is a hash table with linear
/// probing, kept in chunks that copies share.
struct SlotIndex: Sendable {
    private struct Entry {
        var hash: Int32 = 0
        var slot: Int32 = -1

        var isVacant: Bool { slot < 0 }
    }

    /// One entry for each distinct hash, with the slot of its first row. Its length is zero or a power of two.
    private var buckets = ChunkedArray<Entry>()
    private var count = 0
    /// The slots, in the list's order, of each hash that several rows have.
    private(set) var repeats: [Int32: [Int]] = [:]

    func firstSlot(hash: Int32) -> Int? {
        let entry = find(hash).entry
        return entry.isVacant ? nil : Int(entry.slot)
    }

    /// Records a row that is already in `order`.
    mutating func insert(_ slot: Int, hash: Int32, order: SlotOrder) {
        count += 1
        reserveCapacity(count)
        let (bucket, first) = find(hash)
        if first.isVacant {
            buckets[bucket] = Entry(hash: hash, slot: Int32(slot))
            return
        }
        let position = order.position(of: slot)
        var slots = repeats.removeValue(forKey: hash) ?? [Int(first.slot)]
        slots.insert(slot, at: slots.partitionPoint { order.position(of: $0) > position })
        buckets[bucket].slot = Int32(slots[0])
        repeats[hash] = slots
    }

    mutating func remove(_ slot: Int, hash: Int32) {
        count -= 1
        let bucket = find(hash).bucket
        guard repeats[hash] != nil, var slots = repeats.removeValue(forKey: hash) else {
            return vacate(bucket)
        }
        if let offset = slots.lastIndex(of: slot) { slots.remove(at: offset) }
        buckets[bucket].slot = Int32(slots[0])
        if slots.count > 1 { repeats[hash] = slots }
    }

    mutating func reserveCapacity(_ needed: Int) {
        guard needed > buckets.count / 4 * 3 else { return }
        var capacity = max(8, buckets.count)
        while needed > capacity / 4 * 3 { capacity *= 2 }
        let old = exchange(&buckets, with: ChunkedArray(repeating: Entry(), count: capacity, leafBits: 8))
        for bucket in 0..<old.count where !old[bucket].isVacant {
            buckets[find(old[bucket].hash).bucket] = old[bucket]
        }
    }

    private func wrapped(_ bucket: Int) -> Int { bucket & (buckets.count - 1) }

    /// The bucket that has this hash, or else the vacant one where it would go.
    private func find(_ hash: Int32) -> (bucket: Int, entry: Entry) {
        var bucket = wrapped(Int(hash))
        while true {
            let entry = buckets[bucket]
            if entry.isVacant || entry.hash == hash { return (bucket, entry) }
            bucket = wrapped(bucket + 1)
        }
    }

    private mutating func vacate(_ bucket: Int) {
        var hole = bucket
        var next = wrapped(bucket + 1)
        while case let entry = buckets[next], !entry.isVacant {
            // A search stops at a vacancy, so one left between an entry and its ideal bucket would hide it.
            if wrapped(next - wrapped(Int(entry.hash))) >= wrapped(next - hole) {
                buckets[hole] = entry
                hole = next
            }
            next = wrapped(next + 1)
        }
        buckets[hole] = Entry()
    }
}
