/// A map from types to objects. `Dictionary` spends longer hashing a type than a store spends on a message.
struct TypeTable<Value: AnyObject> {
    private typealias Slot = (type: UInt, value: Value?)

    // Open addressing. The size is a power of two and at least half the slots are free, so every search ends.
    private var slots: ContiguousArray<Slot> = [(0, nil)]
    private var count = 0

    @inline(__always) subscript(type: Any.Type) -> Value? {
        slots[index(of: UInt(bitPattern: ObjectIdentifier(type)))].value
    }

    /// Adds a type that is not yet in the table.
    mutating func insert(_ value: Value, for type: Any.Type) {
        count += 1
        if count * 2 > slots.count {
            let old = slots
            slots = ContiguousArray(repeating: (0, nil), count: old.count * 4)
            for slot in old where slot.type != 0 { slots[index(of: slot.type)] = slot }
        }
        let key = UInt(bitPattern: ObjectIdentifier(type))
        slots[index(of: key)] = (key, value)
    }

    @inline(__always) private func index(of key: UInt) -> Int {
        let mask = slots.count &- 1
        var index = Int(truncatingIfNeeded: (UInt64(key) &* 0x9E37_79B9_7F4A_7C15) >> 40) & mask
        while slots[index].type != key && slots[index].type != 0 { index = (index &+ 1) & mask }
        return index
    }
}
