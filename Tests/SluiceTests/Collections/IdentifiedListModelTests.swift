import Foundation
import Sluice
import Testing

struct IdentifiedListModelTests {
    private static let rounds: UInt64 = ProcessInfo.processInfo.environment["SLUICE_STRESS"] == "1" ? 200 : 4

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
        let hasSameIDs = ids == old.array.map(\.id)
        if Array(list) != array { return "elements" }
        if (list == old.list) != (array == old.array) { return "equality" }
        if list.membership == old.list.membership, !hasSameIDs { return "membership" }
        let misplaced = (array + old.array).first { list.index(id: $0.id) != firsts[$0.id] }
        return misplaced.map { "position of id \($0.id)" }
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
