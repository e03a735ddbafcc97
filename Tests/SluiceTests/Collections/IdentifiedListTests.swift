import Foundation
import Sluice
import Testing

private struct Todo: Identifiable, Hashable, Codable {
    var id: Int
    var title = ""
}

private func todos(_ ids: some Sequence<Int>) -> IdentifiedList<Todo> {
    IdentifiedList(ids.map { Todo(id: $0) })
}

struct IdentifiedListTests {
    @Test func `Rows whose ids have the same hash are told apart`() {
        struct Key: Hashable {
            let number: Int
            func hash(into hasher: inout Hasher) { hasher.combine(number % 2) }
        }
        struct Keyed: Identifiable { let id: Key }
        var list = IdentifiedList((0..<6).map { Keyed(id: Key(number: $0)) })
        list.remove(id: Key(number: 0))
        list.move(fromOffsets: [4], toOffset: 0)
        #expect((0..<8).map { list.index(id: Key(number: $0)) } == [nil, 1, 2, 3, 4, 0, nil, nil])
    }

    @Test("Elements are edited by position and by id, and a copy does not see it")
    func edits() {
        let original = todos([3, 7])
        var list = original
        list[0].title = "Milk"
        list[id: 7]?.title = "Tea"
        list[id: 8]?.title = "Nothing"
        #expect(list == [Todo(id: 3, title: "Milk"), Todo(id: 7, title: "Tea")])
        #expect(original == todos([3, 7]))
    }

    @Test("Elements with one id are all kept, and are found first to last")
    func duplicates() {
        var list: IdentifiedList = [Todo(id: 1, title: "a"), Todo(id: 2), Todo(id: 1, title: "b")]
        #expect(list.ids == [1, 2, 1])
        #expect(list.remove(id: 1)?.title == "a")
        #expect(list.remove(id: 1)?.title == "b")
        #expect(list.remove(id: 1) == nil)
        #expect(!list.contains(id: 1))
    }

    @Test("An edit that changes the id and then throws leaves the element under its new id")
    func throwingEdit() {
        func rename(_ todo: inout Todo) throws {
            todo.id += 10
            throw CancellationError()
        }
        var list = todos([1, 2])
        try? rename(&list[0])
        try? rename(&list[id: 2]!)
        #expect(list.index(id: 11) == 0)
        #expect(list.index(id: 12) == 1)
    }

    @Test("A list shrinks across every size of chunk, and equals one that was never larger")
    func shrinking() {
        var list = todos(0..<4_100)
        for count in [4_097, 4_096, 257, 256, 17, 16, 1, 0] {
            list.removeLast(list.count - count)
            let isEqual = list == todos(0..<count)
            #expect(isEqual, "\(count) elements")
            #expect(!list.contains(id: count))
        }
    }

    @Test("Ids with one hash stay apart")
    func collisions() {
        struct Clash: Identifiable, Hashable {
            let number: Int
            var id: Self { self }
            func hash(into hasher: inout Hasher) {}
        }
        var list = IdentifiedList((0..<40).map(Clash.init))
        list.remove(id: Clash(number: 5))
        #expect(list.index(id: Clash(number: 39)) == 38)
        #expect(list.index(id: Clash(number: 5)) == nil)
    }

    @Test("An object that changes its id behind the list's back causes no trap")
    func unseenChange() {
        final class Object: Identifiable {
            var id = 1
        }
        var list: IdentifiedList = [Object()]
        list[0].id = 2
        list.removeLast()
        #expect(list[id: 1] == nil)
    }

    @Test("Comparing with an edited copy visits only the elements near the edit")
    func sharedEquality() {
        final class Counter { var comparisons = 0 }
        struct Counted: Identifiable, Equatable {
            let id: Int
            let counter: Counter
            static func == (lhs: Self, rhs: Self) -> Bool {
                lhs.counter.comparisons += 1
                return lhs.id == rhs.id
            }
        }
        let counter = Counter()
        let original = IdentifiedList((0..<1_000).map { Counted(id: $0, counter: counter) })
        var copy = original
        copy[500] = original[500]
        #expect(copy == original)
        #expect(counter.comparisons <= 16)
    }

    @Test("An edit does not copy the element")
    func inPlace() {
        final class Storage {}
        struct Owner: Identifiable {
            let id = 1
            var storage = Storage()
            var wasUnique: [Bool] = []
            mutating func check() { wasUnique.append(isKnownUniquelyReferenced(&storage)) }
        }
        var list = IdentifiedList<Owner>()
        list.append(Owner())
        list[0].check()
        list[id: 1]?.check()
        #expect(list[0].wasUnique == [true, true])
    }

    @Test("A list is encoded as a plain array, and decoding keeps duplicates")
    func coding() throws {
        let list = todos([2, 1, 2])
        let data = try JSONEncoder().encode(list)
        let array = try JSONDecoder().decode([Todo].self, from: data)
        let decoded = try JSONDecoder().decode(IdentifiedList<Todo>.self, from: data)
        #expect(array == Array(list))
        #expect(decoded == list)
        #expect(decoded.index(id: 1) == 1)
    }

    @Test("Order counts for equality and hashing")
    func hashing() {
        let lists: Set = [todos([1, 2]), todos([2, 1]), todos([1, 2])]
        #expect(lists.count == 2)
    }

    @Test("A list prints and reflects as an array does")
    func printing() {
        let list = todos([1, 2])
        let mirror = Mirror(reflecting: list)
        let children = mirror.children.map { $0.value as? Todo }
        #expect(String(describing: list) == String(describing: Array(list)))
        #expect(mirror.displayStyle == .collection)
        #expect(children == [Todo(id: 1), Todo(id: 2)])
    }

    @Test("Sorting is stable, and elements are then found at their new positions")
    func sorting() {
        var list = todos([5, 2, 3, 4])
        list.sort { $0.id % 2 < $1.id % 2 }
        #expect(list.ids == [2, 4, 5, 3])
        #expect(list.index(id: 5) == 2)
    }

    @Test("Filtering gives a list, and moving takes an index set")
    func filteringAndMoving() {
        var list = todos(0..<6).filter { $0.id != 1 }
        list.move(fromOffsets: IndexSet([0, 4]), toOffset: 2)
        #expect(list.ids == [2, 0, 5, 3, 4])
    }
}
