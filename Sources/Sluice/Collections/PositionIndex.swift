/// Finds the position of an element from the hash of its id.
///
/// A `Dictionary` would be copied whole by each append to a shared list. This is a hash table with linear probing,
/// kept in pages that copies share. It holds no ids: the caller says whether a position is the one it wants.
@usableFromInline
struct PositionIndex: Sendable {
    @usableFromInline
    struct Entry: Sendable {
        @usableFromInline var hash: Int32
        @usableFromInline var position: Int32

        static var vacant: Entry { Entry(hash: 0, position: -1) }
        @inlinable var isVacant: Bool { position < 0 }
    }

    /// One entry for each distinct id, with its first position.
    @usableFromInline var pages: [[Entry]] = []
    /// Zero or a power of two.
    @usableFromInline var capacity = 0
    private var count = 0
    /// The later positions of each id that has any, in ascending order, keyed by its first position.
    private var repeats: [Int: [Int]] = [:]

    @inlinable static var pageSize: Int { 1024 }

    @usableFromInline init() {}

    /// The first position of the id that has this hash and that `matches` accepts.
    @inlinable func firstPosition(hash: Int, where matches: (Int) -> Bool) -> Int? {
        bucket(hash: hash, where: matches).map { Int(self[$0].position) }
    }

    /// Records a position of an id. `first` is its first position so far, or nil for a new id.
    @usableFromInline mutating func insert(_ position: Int, hash: Int, first: Int?) {
        guard let first, let bucket = bucket(hash: hash, where: { $0 == first }) else {
            if count >= capacity / 4 * 3 { grow() }
            place(Entry(hash: Int32(truncatingIfNeeded: hash), position: Int32(position)))
            count += 1
            return
        }
        let (earliest, other) = (min(first, position), max(first, position))
        var later = repeats.removeValue(forKey: first) ?? []
        later.insert(other, at: later.lastIndex { $0 < other }.map { $0 + 1 } ?? 0)
        repeats[earliest] = later
        self[bucket].position = Int32(earliest)
    }

    /// Forgets a position of the id whose first position is `first`.
    @usableFromInline mutating func remove(_ position: Int, hash: Int, first: Int) {
        guard let bucket = bucket(hash: hash, where: { $0 == first }) else { return }
        guard var later = repeats.removeValue(forKey: first) else { return vacate(bucket) }
        let earliest = position == first ? later.removeFirst() : first
        if position != first, let offset = later.lastIndex(of: position) { later.remove(at: offset) }
        if !later.isEmpty { repeats[earliest] = later }
        self[bucket].position = Int32(earliest)
    }

    /// Adds `distance` to every position from `start` on.
    @usableFromInline mutating func shift(from start: Int, by distance: Int) {
        let (start, distance) = (Int32(start), Int32(distance))
        func shifted(_ position: Int32) -> Int32 { position &+ (position >= start ? distance : 0) }
        func shift(_ page: inout [Entry]) {
            for offset in page.indices { page[offset].position = shifted(page[offset].position) }
        }

        for page in pages.indices { shift(&pages[page]) }
        repeats = repeats.reduce(into: [:]) { result, old in
            result[Int(shifted(Int32(old.key)))] = old.value.map { Int(shifted(Int32($0))) }
        }
    }

    @inlinable subscript(bucket: Int) -> Entry {
        get { pages[bucket / Self.pageSize][bucket % Self.pageSize] }
        set { pages[bucket / Self.pageSize][bucket % Self.pageSize] = newValue }
    }

    @inlinable func wrapped(_ bucket: Int) -> Int { bucket & (capacity - 1) }

    @inlinable func bucket(hash: Int, where matches: (Int) -> Bool) -> Int? {
        guard capacity > 0 else { return nil }
        var bucket = wrapped(hash)
        while case let entry = self[bucket], !entry.isVacant {
            if entry.hash == Int32(truncatingIfNeeded: hash), matches(Int(entry.position)) { return bucket }
            bucket = wrapped(bucket + 1)
        }
        return nil
    }

    private mutating func place(_ entry: Entry) {
        var bucket = wrapped(Int(entry.hash))
        while !self[bucket].isVacant { bucket = wrapped(bucket + 1) }
        self[bucket] = entry
    }

    private mutating func vacate(_ bucket: Int) {
        var hole = bucket
        var next = wrapped(bucket + 1)
        while case let entry = self[next], !entry.isVacant {
            // A search stops at a vacancy, so one left between an entry and its ideal bucket would hide it.
            if wrapped(next - wrapped(Int(entry.hash))) >= wrapped(next - hole) {
                self[hole] = entry
                hole = next
            }
            next = wrapped(next + 1)
        }
        self[hole] = .vacant
        count -= 1
    }

    private mutating func grow() {
        let oldPages = pages
        capacity = max(8, capacity * 2)
        let emptyPage = [Entry](repeating: .vacant, count: min(capacity, Self.pageSize))
        pages = Array(repeating: emptyPage, count: capacity / emptyPage.count)
        for page in oldPages {
            for entry in page where !entry.isVacant { place(entry) }
        }
    }
}
