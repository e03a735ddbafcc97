import Foundation
import Sluice
import Testing

struct IdentifiedListModelTests {
    private static let rounds: UInt64 = ProcessInfo.processInfo.environment["SLUICE_STRESS"] == "1" ? 200 : 2

    @Test(
        "Random operations leave a list and its held copies equal to arrays",
        arguments: [
            Workload(size: 0, distinctIDs: 4, steps: 500),
            Workload(size: 20, distinctIDs: 40, steps: 500),
            Workload(size: 260, distinctIDs: 1_000_000, steps: 80),
            Workload(size: 4_097, distinctIDs: 20_000, steps: 8),
        ])
    func agreesWithArray(workload: Workload) throws {
        for seed in 0..<Self.rounds {
            var model = Model(workload, seed: seed)
            var held: [Pair] = []
            for step in 0..<workload.steps {
                let before = model.pair
                if step.isMultiple(of: 7) { held.append(before) }
                model.mutate()
                let problem = model.pair.disagreement(since: before)
                try #require(problem == nil, "seed \(seed), step \(step)")
            }
            let problems = held.compactMap { $0.disagreement(since: model.pair) }
            #expect(problems.isEmpty, "seed \(seed)")
        }
    }

    @Test(arguments: 0..<2 as Range<UInt64>)
    func `A list that grows three levels deep and shrinks to nothing agrees with an array`(seed: UInt64)
        throws
    {
        var random = SplitMix(seed: seed)
        var (pair, held) = (Pair(), Pair())
        for step in 0..<24_000 {
            let count = pair.array.count
            // The second seed works near one end, which empties whole nodes.
            let position = Int.random(in: 0...(seed == 0 ? count : min(count, 200)), using: &random)
            let operation: Operation =
                step < 12_000 ? .insert(Row(id: step, value: 0), position) : .remove(min(position, count - 1))
            operation.apply(to: &pair.list)
            operation.apply(to: &pair.array)
            guard step.isMultiple(of: 3_900) else { continue }
            let problem = pair.disagreement(since: held)
            try #require(problem == nil, "step \(step)")
            held = pair
        }
        #expect(pair.list.isEmpty)
    }

    @Test(arguments: [30, 1_000_000])
    func `A filtered list agrees with filtering and sorting afresh, under random edits`(distinctIDs: Int)
        throws
    {
        let isIncluded: @Sendable (Row) -> Bool = { !$0.value.isMultiple(of: 3) }
        let precedes: @Sendable (Row, Row) -> Bool = { $0.value / 10 < $1.value / 10 }
        for seed in 0..<Self.rounds {
            var model = Model(Workload(size: 100, distinctIDs: distinctIDs, steps: 0), seed: seed)
            var filtered = FilteredList(model.pair.list, where: isIncluded, sortedBy: precedes)
            for step in 0..<100 {
                for _ in 0...step % 3 { model.mutate() }
                filtered.update(from: model.pair.list)
                let isRight = Array(filtered.rows) == model.pair.array.filter(isIncluded).sorted(by: precedes)
                try #require(isRight, "seed \(seed), step \(step)")
            }
        }
    }

    struct Workload {
        let size: Int
        let distinctIDs: Int
        let steps: Int
    }
}

private struct Row: Identifiable, Equatable {
    var id: Int
    var value: Int
}

/// A list, and the array that it should behave as.
private struct Pair {
    var list: IdentifiedList<Row> = []
    var array: [Row] = []

    func disagreement(since old: Pair) -> String? {
        let ids = array.map(\.id)
        let firsts = Dictionary(zip(ids, ids.indices)) { first, _ in first }
        if Array(list) != array { return "elements" }
        if (list == old.list) != (array == old.array) { return "equality" }
        let misplaced = (array + old.array).first { list.index(id: $0.id) != firsts[$0.id] }
        return misplaced.map { "position of id \($0.id)" } ?? faultInChanges(since: old)
    }

    private func faultInChanges(since old: Pair) -> String? {
        let changes = list.changes(since: old.list)
        var rebuilt = old.array
        for edit in changes.edited { rebuilt[edit.oldIndex] = array[edit.index] }
        let arriving =
            changes.inserted.map { ($0.index, array[$0.index]) }
            + changes.moved.map { ($0.index, rebuilt[$0.oldIndex]) }
        for index in (changes.removed.map(\.index) + changes.moved.map(\.oldIndex)).sorted(by: >) {
            rebuilt.remove(at: index)
        }
        for (index, row) in arriving.sorted(by: { $0.0 < $1.0 }) { rebuilt.insert(row, at: index) }
        if rebuilt != array { return "changes" }
        if changes.edited.contains(where: { old.array[$0.oldIndex] == array[$0.index] }) {
            return "spare edit"
        }
        if changes.removed.contains(where: { old.array[$0.index].id != $0.id }) { return "removed ids" }
        if changes.inserted.contains(where: { array[$0.index].id != $0.id }) { return "inserted ids" }
        return list.ids == array.map(\.id) ? nil : "ids"
    }
}

private struct Model {
    var pair = Pair()
    private let distinctIDs: Int
    private var generator: SplitMix

    init(_ workload: IdentifiedListModelTests.Workload, seed: UInt64) {
        distinctIDs = workload.distinctIDs
        generator = SplitMix(seed: seed)
        pair.array = rows(workload.size)
        pair.list = IdentifiedList(pair.array)
    }

    mutating func mutate() {
        switch number(below: 5) {
        case 0: mutateByID()
        case 1: move()
        default:
            let operation = randomOperation()
            operation.apply(to: &pair.list)
            operation.apply(to: &pair.array)
        }
    }

    private mutating func randomOperation() -> Operation {
        let count = pair.array.count
        guard count > 0 else { return .append(rows(3)) }
        let position = number(below: count)
        let range = position..<min(count, position + number(below: 6))
        let operations: [Operation] = [
            .append(rows(number(below: 6))), .insert(row(), number(below: count + 1)), .remove(position),
            .removeLast, .removeValue(number(below: 50)), .replace(range, rows(number(below: 6))),
            .assign(row(), position), .edit(position), .rename(position, row().id),
            .swap(position, number(below: count)), .sort, .sortSlice(range), .reverse, .partition,
        ]
        return operations[number(below: operations.count)]
    }

    private mutating func mutateByID() {
        let new = row()
        let id = (pair.array + [new])[number(below: pair.array.count + 1)].id
        let position = pair.array.firstIndex { $0.id == id }
        switch number(below: 4) {
        case 0:
            pair.list[id: id] = new
            if let position { pair.array[position] = new } else { pair.array.append(new) }
        case 1:
            pair.list[id: id] = nil
            if let position { pair.array.remove(at: position) }
        case 2:
            pair.list[id: id]?.value += 1
            if let position { pair.array[position].value += 1 }
        default:
            pair.list[id: id]?.id = new.id
            if let position { pair.array[position].id = new.id }
        }
    }

    private mutating func move() {
        let count = pair.array.count
        let offsets = (0..<min(count, 3)).map { _ in number(below: count) }
        let destination = number(below: count + 1)
        pair.list.move(fromOffsets: offsets, toOffset: destination)
        pair.array.moveSubranges(RangeSet(offsets, within: pair.array), to: destination)
    }

    private mutating func number(below limit: Int) -> Int { Int.random(in: 0..<limit, using: &generator) }
    private mutating func row() -> Row { Row(id: number(below: distinctIDs), value: number(below: 50)) }
    private mutating func rows(_ count: Int) -> [Row] { (0..<count).map { _ in row() } }
}

/// Applied through the collection protocols, as the standard library's and SwiftUI's algorithms are.
private enum Operation {
    case append([Row])
    case insert(Row, Int)
    case remove(Int)
    case removeLast
    case removeValue(Int)
    case replace(Range<Int>, [Row])
    case assign(Row, Int)
    case edit(Int)
    case rename(Int, Int)
    case swap(Int, Int)
    case sort
    case sortSlice(Range<Int>)
    case reverse
    case partition

    func apply<Rows: RandomAccessCollection & MutableCollection & RangeReplaceableCollection>(
        to rows: inout Rows
    ) where Rows.Element == Row, Rows.Index == Int {
        switch self {
        case .append(let new): rows.append(contentsOf: new)
        case .insert(let row, let position): rows.insert(row, at: position)
        case .remove(let position): rows.remove(at: position)
        case .removeLast: rows.removeLast()
        case .removeValue(let value): rows.removeAll { $0.value == value }
        case .replace(let range, let new): rows.replaceSubrange(range, with: new)
        case .assign(let row, let position): rows[position] = row
        case .edit(let position): rows[position].value += 1
        case .rename(let position, let id): rows[position].id = id
        case .swap(let first, let second): rows.swapAt(first, second)
        case .sort: rows.sort { $0.value < $1.value }
        case .sortSlice(let range): rows[range].sort { $0.id < $1.id }
        case .reverse: rows.reverse()
        case .partition: _ = rows.partition { $0.value.isMultiple(of: 2) }
        }
    }
}
