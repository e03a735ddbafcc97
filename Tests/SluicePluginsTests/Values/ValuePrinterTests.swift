import Foundation
import Observation
import Sluice
import SluicePlugins
import Testing

struct ValuePrinterTests {
    struct Movie: Hashable {
        var title: String
        var year: Int?
    }

    enum Step: CustomStringConvertible {
        case stop
        case open(Movie)
        case move(from: Int, to: Int)
        case signIn(name: String, Secret<String>)
        indirect case then(Step)

        var description: String { "hunter2" }
    }

    class Named { var name = "a" }
    final class Node: Named, Hashable {
        var links: Set<Node> = []
        static func == (a: Node, b: Node) -> Bool { a === b }
        func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
    }

    @Observable final class Model { var count = 1 }
    actor Vault { var gold = 1 }

    let printer = ValuePrinter(payloads: .shown)

    @Test func `Values read as they are written`() {
        #expect(printer.describe(Movie(title: "Up")) == #"Movie(title: "Up", year: nil)"#)
        #expect(
            printer.describe(Step.open(Movie(title: "", year: 1))) == #"Step.open(Movie(title: "", year: 1))"#
        )
        #expect(printer.describe(Step.then(.move(from: 1, to: 2))) == "Step.then(.move(from: 1, to: 2))")
        #expect(printer.describe(Step.stop) == "Step.stop")
        #expect(printer.describe((1.5, on: true)) == "(1.5, on: true)")
        #expect(printer.describe([Int: Int]()) == "[:]")
        #expect(printer.describe(Int.self) == "Int.self")
        #expect(printer.describe(1..<3) == "Range<Int>(lowerBound: 1, upperBound: 3)")
    }

    @Test func `Hidden payloads leave only names`() {
        let printer = ValuePrinter()
        #expect(printer.describe(Step.open(Movie(title: "Up"))) == "Step.open")
        #expect(printer.describe(Step.stop) == "Step.stop")
        #expect(printer.describe(Movie(title: "Up")) == "Movie")
        #expect(printer.describe("Up") == "String")
        #expect(printer.describe(["Up": 1]) == "Dictionary<String, Int>")
    }

    @Test func `A secret is masked wherever it is`() {
        let secret = Secret("hunter2")
        #expect(printer.describe(Step.signIn(name: "ada", secret)) == #"Step.signIn(name: "ada", <secret>)"#)
        #expect(printer.describe([secret: Optional(secret)]) == "[<secret>: <secret>]")
        #expect(printer.describe(Secret([1, 2])) == "<secret>")
        #expect(!printer.describe(AnyHashable(secret)).contains("hunter2"))
    }

    @Test func `Foundation values are leaves`() throws {
        let id = try #require(UUID(uuidString: "00000000-0000-0000-0000-000000000001"))
        let url = try #require(URL(string: "https://example.com/a"))
        #expect(printer.describe(Date(timeIntervalSince1970: 1.5)) == "1970-01-01T00:00:01.500Z")
        #expect(printer.describe(Date(timeIntervalSince1970: .nan)) == "Date(timeIntervalSince1970: nan)")
        #expect(printer.describe(id) == id.uuidString)
        #expect(printer.describe(url) == "https://example.com/a")
        #expect(printer.describe(Data([1, 255])) == "Data(2 bytes: 01ff)")
        #expect(printer.describe(URLError(.timedOut)).contains("NSURLErrorDomain, code: -1001"))
    }

    @Test func `Sets and dictionaries have a stable order`() {
        #expect(printer.describe(Set(1...1000)) == "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, … 990 more]")
        #expect(printer.describe(["b": 2, "c": 3, "a": 1]) == #"["a": 1, "b": 2, "c": 3]"#)
        #expect(printer.describe(Set([[3], [1], [2]])) == "[[1], [2], [3]]")
    }

    @Test func `Text cannot leave its quotes or its line`() {
        #expect(printer.describe("a\", b: \"\n\u{1B}\\") == #""a\", b: \"\n\u{1B}\\""#)
    }

    @Test func `Depth, width and length are bounded`() {
        let printer = ValuePrinter(payloads: .shown, maxDepth: 2, maxWidth: 2, maxLength: 30)
        #expect(printer.describe(Step.then(.then(.then(.stop)))) == "Step.then(.then(.then(…)))")
        #expect(printer.describe(Array(0..<100_000)) == "[0, 1, … 99998 more]")
        #expect(printer.describe([[[1, 2, 3]]]) == "[[[… 3]]]")
        let oneHugeCharacter = "e" + String(repeating: "\u{301}", count: 100_000)
        #expect(printer.describe(oneHugeCharacter).unicodeScalars.count == 18)
        #expect(printer.describe([oneHugeCharacter, oneHugeCharacter]).unicodeScalars.count == 31)
    }

    @Test func `Limits below zero are zero`() {
        let printer = ValuePrinter(payloads: .shown, maxDepth: -1, maxWidth: -1, maxLength: -1)
        #expect(printer.describe(["a"]) == "…")
        #expect(printer.diff(from: "ab", to: "ac", maxChanges: -1).description == "… and more")
    }

    @Test func `Cycles end`() {
        let nodes = (0..<30).map { _ in Node() }
        defer { for node in nodes { node.links = [] } }
        nodes[0].links = [nodes[0]]
        #expect(printer.describe(nodes[0]) == #"Node(name: "a", links: [Node(<cycle>)])"#)
        for node in nodes { node.links = Set(nodes) }
        #expect(printer.describe(nodes).count == 401)
    }

    @Test func `Machinery stays closed`() {
        #expect(printer.describe(Model()) == "Model(count: 1)")
        #expect(printer.describe(Vault()) == "Vault")
    }
}
