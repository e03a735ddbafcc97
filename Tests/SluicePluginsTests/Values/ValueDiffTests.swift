import Foundation
import Sluice
import SluicePlugins
import Testing

struct ValueDiffTests {
    struct Movie: Identifiable {
        var id: Int
        var watched = false
    }

    enum Screen {
        case list, settings
        case details(Movie)
        case range(from: Int, Int)
    }

    struct Library {
        var movies = (0..<5).map { Movie(id: $0) }
        var screen = Screen.list
        var selected: Movie?
        var ratings = ["ada@example.com": 1]
        var tags: Set = ["a"]
        var failure: (any Error)?
        var onClose = {}
        var scale = Double.nan
        @Secret var keys = ["bank": "hunter2"]
    }

    final class Node {
        var value: Int
        var next: Node?
        init(_ value: Int, next: Node? = nil) { (self.value, self.next) = (value, next) }
    }

    struct Failure: Error { var code: Int }

    func lines<Value>(_ old: Value, _ new: Value, _ payloads: Payloads = .shown) -> [String] {
        let diff = ValuePrinter(payloads: payloads).diff(from: old, to: new, maxChanges: .max)
        #expect(ValueDiff.differs(old, new) == !diff.isEmpty)
        return diff.changes.map(\.description)
    }

    func lines(_ payloads: Payloads = .shown, after change: (inout Library) -> Void) -> [String] {
        var new = Library()
        change(&new)
        return lines(Library(), new, payloads)
    }

    @Test func `Values built alike have no changes even with a closure and a NaN`() {
        #expect(lines { _ in } == [])
    }

    @Test func `A change has the path that you would write`() {
        #expect(lines { $0.movies[3].watched = true } == ["~ movies[3].watched: false → true"])
        #expect(lines(1, 2) == ["~ 1 → 2"])
        #expect(lines((1, b: 2), (0, b: 3)) == ["~ 0: 1 → 0", "~ b: 2 → 3"])
    }

    @Test func `Identifiable elements are matched by id`() {
        let edited = lines {
            $0.movies[2].watched = true
            $0.movies.removeLast()
            $0.movies.insert(Movie(id: 9), at: 0)
        }
        let expected = [
            "- movies[4]: Movie(id: 4, watched: false)", "+ movies[0]: Movie(id: 9, watched: false)",
            "~ movies[3].watched: false → true",
        ]
        #expect(edited == expected)
        #expect(lines { $0.movies.append($0.movies.removeFirst()) } == ["~ movies[4] moved from 0"])
    }

    @Test func `An identified list is a list like any other`() {
        let old: IdentifiedList = [Movie(id: 1), Movie(id: 2)]
        let new: IdentifiedList = [Movie(id: 2, watched: true)]
        #expect(lines(old, new, .hidden) == ["- [0]", "~ [0].watched"])
    }

    @Test func `Elements that share an id are matched in order`() {
        let old = [1, 7, 7, 2].map { Movie(id: $0) }
        let new = [7, 7, 7].map { Movie(id: $0) }
        #expect(lines(old, new, .hidden) == ["- [0]", "- [3]", "+ [2]"])
    }

    @Test func `Other elements are matched with the fewest edits`() {
        #expect(lines([1, 2, 3], [0, 1, 2, 3]) == ["+ [0]: 0"])
        #expect(lines([1, 2, 3, 4], [0, 1, 2, 3]) == ["+ [0]: 0", "- [3]: 4"])
        #expect(lines([0, 0, 0, 0, 0], [0, 1, 0, 1, 0]) == ["~ [1]: 0 → 1", "~ [3]: 0 → 1"])
        #expect(lines(Array(100..<200), Array(0..<200)).count == 100)
    }

    @Test func `Every pair of short lists takes exactly its edit distance`() {
        func distance(_ a: ArraySlice<Int>, _ b: ArraySlice<Int>) -> Int {
            if a.isEmpty || b.isEmpty { return a.count + b.count }
            let replacing = distance(a.dropFirst(), b.dropFirst()) + (a.first == b.first ? 0 : 1)
            return min(replacing, distance(a.dropFirst(), b) + 1, distance(a, b.dropFirst()) + 1)
        }
        let lists = (1..<32).map { String($0, radix: 2).utf8.dropFirst().map(Int.init) }
        for old in lists {
            for new in lists { #expect(lines(old, new).count == distance(old[...], new[...])) }
        }
    }

    @Test func `Enums and optionals are opened only within one case`() {
        let (unseen, seen) = (Movie(id: 1), Movie(id: 1, watched: true))
        #expect(lines { $0.screen = .settings } == ["~ screen: .list → .settings"])
        #expect(lines { $0.selected = seen } == ["~ selected: nil → Movie(id: 1, watched: true)"])
        #expect(lines(Screen.details(unseen), .details(seen)) == ["~ details.watched: false → true"])
        #expect(lines(Screen.range(from: 1, 2), .range(from: 1, 3)) == ["~ range.1: 2 → 3"])
        #expect(lines(Optional(unseen), seen) == ["~ watched: false → true"])
        #expect(lines([1: Int?.none], [1: 2]) == ["~ [1]: nil → 2"])
    }

    @Test func `Existentials are compared by what they hold`() {
        let errors: [any Error] = [Failure(code: 1), Failure(code: 1), Failure(code: 2), CancellationError()]
        #expect(lines(errors[0], errors[1]) == [])
        #expect(lines(errors[0], errors[2]) == ["~ code: 1 → 2"])
        #expect(lines([errors[0]], [errors[3]]) == ["~ [0]: Failure(code: 1) → CancellationError"])
        #expect(lines([1, "a"] as [Any], [1, "b"]) == [#"~ [1]: "a" → "b""#])
        #expect(lines(Int.self as Any.Type, String.self) == ["~ Int.self → String.self"])
    }

    @Test func `Dictionaries and sets change in a stable order`() {
        let expected = [#"- ["a"]: 1"#, #"~ ["b"]: 2 → 5"#, #"+ ["d"]: 4"#]
        #expect(lines(["a": 1, "b": 2, "c": 3], ["b": 5, "c": 3, "d": 4]) == expected)
        #expect(lines { $0.tags = ["c", "b"] } == [#"- tags: "a""#, #"+ tags: "b""#, #"+ tags: "c""#])
    }

    @Test func `Hidden payloads leave no value, key or id`() {
        let edited = lines(.hidden) {
            $0.movies.insert(Movie(id: 77), at: 0)
            $0.screen = .settings
            $0.ratings["ada@example.com"] = 2
            $0.tags.insert("private")
        }
        #expect(edited == ["+ movies[0]", "~ screen", "~ ratings[…]", "+ tags"])
        #expect(lines(1, 2, .hidden) == ["~ self"])
    }

    @Test func `A changed secret shows neither its values nor its insides`() {
        #expect(lines { $0.keys["mail"] = "hunter3" } == ["~ keys: <secret> → <secret>"])
        #expect(lines(Secret([Movie(id: 1)]), Secret([Movie(id: 1)])) == [])
    }

    @Test func `Long texts are shown where they differ`() {
        let start = String(repeating: "a", count: 10_000)
        let lead = start.prefix(50)
        #expect(lines(start + "x", start + "y") == ["~ …\"\(lead)x\" → …\"\(lead)y\""])
    }

    @Test func `Cycles end`() {
        let rings = [2, 2, 3].map { Node(1, next: Node($0)) }
        for ring in rings { ring.next?.next = ring }
        defer { for ring in rings { ring.next = nil } }
        #expect(lines(rings[0], rings[1]) == [])
        #expect(lines(rings[0], rings[2]) == ["~ next.value: 2 → 3"])
    }

    @Test func `Objects that are equal only to themselves differ`() {
        #expect(lines(NSObject(), NSObject()) == ["~ NSObject → NSObject"])
    }

    @Test func `A difference at the end of a long chain is found and has a short path`() {
        let chains = [1, 2].map { end in Array(sequence(first: Node(end)) { Node(0, next: $0) }.prefix(5000))
        }
        defer { for node in chains.joined() { node.next = nil } }
        let changes = lines(chains[0].last, chains[1].last, .hidden)
        #expect(changes.count == 1)
        #expect(changes.joined().count < 200)
    }

    @Test func `Only the changed row of a large state is opened`() {
        final class Tally { var opened = 0 }
        struct Row: Identifiable, CustomReflectable {
            var id: Int
            var stars: UInt8 = 0
            let tally: Tally
            var customMirror: Mirror {
                tally.opened += 1
                return Mirror(self, children: ["stars": stars])
            }
        }
        let tally = Tally()
        let old = (0..<100_000).map { Row(id: $0, tally: tally) }
        var new = old
        new[70_000].stars = 5
        #expect(lines(old, new) == ["~ [70000].stars: 0 → 5"])
        #expect(tally.opened < 10)
    }

    @Test func `The number of changes is bounded`() {
        let diff = ValuePrinter().diff(from: Array(0..<1000), to: Array(1000..<2000), maxChanges: 2)
        #expect(diff.description == "~ [0]\n~ [1]\n… and more")
        #expect(!ValuePrinter().diff(from: [1: 1, 2: 2], to: [:], maxChanges: 2).isTruncated)
        #expect(ValuePrinter().diff(from: [1: 1, 2: 2], to: [:], maxChanges: 1).isTruncated)
    }
}
