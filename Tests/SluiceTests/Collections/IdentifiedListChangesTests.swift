import Sluice
import Synchronization
import Testing

struct IdentifiedListChangesTests {
    /// It has padding, a NaN, and an `==` that sees no edit.
    private struct Row: Identifiable, Equatable {
        var isDone = false
        let id: Int
        var title = "A title that is too long to be stored inline"
        var score = Double.nan

        static func == (lhs: Row, rhs: Row) -> Bool { lhs.id == rhs.id }
    }

    private let old = IdentifiedList((0..<1_000).map { Row(id: $0) })

    private func changes(after edit: (inout IdentifiedList<Row>) -> Void) -> [String] {
        var new = old
        edit(&new)
        let changes = new.changes(since: old)
        return changes.removed.map { "remove \($0.id) at \($0.index)" }
            + changes.inserted.map { "insert \($0.id) at \($0.index)" }
            + changes.moved.map { "move \($0.id) from \($0.oldIndex) to \($0.index)" }
            + changes.edited.map { "edit \($0.id) at \($0.index)" }
    }

    @Test func `An edit that equality ignores is found, and its neighbours are not`() {
        #expect(changes { $0[id: 500]?.isDone = true } == ["edit 500 at 500"])
    }

    @Test func `Rows that only shift have not moved`() {
        let found = changes {
            $0.remove(id: 700)
            $0.insert(Row(id: -1), at: 0)
        }
        #expect(found == ["remove 700 at 700", "insert -1 at 0"])
    }

    @Test func `A row that is taken out and put in elsewhere has moved`() {
        #expect(changes { $0.insert($0.remove(at: 3), at: 900) } == ["move 3 from 3 to 900"])
        #expect(changes { $0.move(fromOffsets: [3], toOffset: 0) } == ["move 3 from 3 to 0"])
    }

    @Test func `Operations that leave every row as it was change nothing`() {
        #expect(changes { $0.insert($0.remove(at: 3), at: 3) } == [])
        #expect(changes { $0.sort { $0.id < $1.id } } == [])
    }

    @Test func `The ids stay identical while rows are only edited`() {
        var new = old
        new[id: 5]?.isDone = true
        new[9] = Row(id: 9, title: "New")
        #expect(new.slots.isIdentical(to: old.slots))
        new.swapAt(0, 1)
        #expect(!new.slots.isIdentical(to: old.slots))
        #expect(new.index(id: 0) == 1)
    }

    @Test func `A filtered list tests only the row that was edited, and keeps its ids if the row stays`() {
        final class Counter: Sendable { let tests = Atomic(0) }
        let counter = Counter()
        var filtered = FilteredList(old) { row in
            counter.tests.add(1, ordering: .relaxed)
            return !row.isDone
        } sortedBy: {
            $0.id > $1.id
        }
        let before = filtered.rows
        var new = old
        new[id: 5]?.title = "New"
        filtered.update(from: new)
        #expect(counter.tests.load(ordering: .relaxed) == 1_001)
        #expect(filtered.rows[994].title == "New")
        #expect(filtered.rows.slots.isIdentical(to: before.slots))
    }

    @Test func `Several threads can iterate over one list whose rows have moved`() async {
        var moved = old
        moved.move(fromOffsets: [999], toOffset: 0)
        await withTaskGroup { [moved] group in
            for _ in 0..<8 { group.addTask { moved.ids } }
            for await ids in group { #expect(ids == [999] + Array(0..<999)) }
        }
    }
}
