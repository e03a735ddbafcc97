/// How one array became another: removals (from the back), then moves, then insertions, then edits.
///
/// Elements are matched by their `id` member, or else by their whole value.
struct ArrayEdit {
    typealias Pair = (old: Int, new: Int)

    /// Each move searches the array, so sorting a long one would take quadratic time.
    private static let moveLimit = 1_000

    private(set) var removals: [Int] = []
    private(set) var moves: [Pair] = []
    private(set) var insertions: [Int] = []
    /// The elements in both arrays that may differ inside.
    private(set) var pairs: [Pair] = []

    /// Fails when writing the new array whole is the shorter account.
    init?(from old: [JSON], to new: [JSON]) {
        let start = zip(old, new).prefix { $0 == $1 }.count
        let sharedEnd = zip(old[start...].reversed(), new[start...].reversed()).prefix { $0 == $1 }.count
        let old = old[start..<old.count - sharedEnd]
        let new = new[start..<new.count - sharedEnd]
        if old.isEmpty, new.isEmpty { return }

        let isMatched = match(old, with: new)
        let cost = isMatched ? removals.count + moves.count + insertions.count : Int.max
        if let differing = Self.editsInPlace(from: old, to: new), differing.count <= cost {
            (removals, moves, insertions) = ([], [], [])
            pairs = differing.map { ($0, $0) }
        } else if cost > 1, cost >= new.endIndex + sharedEnd {
            return nil
        }
    }

    /// The positions that differ, if no element was added or removed and no id changed its place.
    private static func editsInPlace(from old: ArraySlice<JSON>, to new: ArraySlice<JSON>) -> [Int]? {
        guard old.count == new.count, old.indices.allSatisfy({ old[$0]["id"] == new[$0]["id"] }) else {
            return nil
        }
        return old.indices.filter { old[$0] != new[$0] }
    }

    private mutating func match(_ old: ArraySlice<JSON>, with new: ArraySlice<JSON>) -> Bool {
        func identity(_ element: JSON) -> String { element["id"].map { "#" + $0.text } ?? element.text }

        var unmatched = Dictionary(grouping: old.indices.reversed()) { identity(old[$0]) }
        for index in new.indices {
            if let source = unmatched[identity(new[index])]?.popLast() {
                pairs.append((source, index))
            } else {
                insertions.append(index)
            }
        }
        removals = unmatched.values.joined().sorted()
        return planMoves(into: pairs.map(\.old), offset: old.startIndex)
    }

    /// Leaves the longest run that is already in order, and moves each other element behind its new neighbour.
    private mutating func planMoves(into order: [Int], offset: Int) -> Bool {
        let staying = order.longestRisingRun
        guard order.count - staying.count <= Self.moveLimit else { return false }
        var current = order.sorted()
        for (rank, element) in order.enumerated() where !staying.contains(element) {
            guard let source = current.firstIndex(of: element) else { return false }
            current.remove(at: source)
            let target = rank == 0 ? 0 : current.prefix { $0 != order[rank - 1] }.count + 1
            current.insert(element, at: target)
            moves.append((offset + source, offset + target))
        }
        return true
    }
}
