import Foundation
import Sluice
import SluicePlugins
import Testing

@Suite struct StableEncoderTests {
    private enum Phase: Codable, Hashable {
        case idle
        case failed(String, code: Int)
    }

    private struct Everything: Codable, Equatable {
        var text = "é \"🎬\""
        var numbers: [Double] = [0.1, -2, 1e300]
        var float: Float = 0.1
        var largest = UInt64.max
        var smallest = Int8.min
        var missing: Int?
        var holes: [Int?] = [1, nil]
        var phases: [Phase] = [.idle, .failed("no", code: 3)]
        var byName = ["b": 1, "a": 2]
        var byNumber = [10: "x", 9: "y"]
        var date = Date(timeIntervalSince1970: 1_700_000_000.25)
        var url = URL(string: "https://example.com/a?b=c")
        var data = Data([0, 255, 7])
        var price = Decimal(string: "19.99")
        var uuid = UUID()
        var duration = Duration.milliseconds(1500)
    }

    private final class Loop: Encodable {
        var next: Loop?
    }

    @Test func `It writes what JSONEncoder writes, and JSONDecoder reads it back`() throws {
        let value = Everything()
        let json = try StableEncoder().encode(value)
        #expect(json == (try JSON(parsing: JSONEncoder().encode(value))))
        #expect(try JSONDecoder().decode(Everything.self, from: Data(json.text.utf8)) == value)
    }

    @Test func `Sets and dictionaries are sorted`() throws {
        let encoder = StableEncoder()
        #expect(try encoder.encode(Set(7...12)).text == "[7,8,9,10,11,12]")
        #expect(try encoder.encode(["d": 1, "b": 2, "c": 3, "a": 4]).text == #"{"a":4,"b":2,"c":3,"d":1}"#)
        let byPair = [[2]: "b", [4]: "d", [1]: "a", [3]: "c"]
        #expect(try encoder.encode(byPair).text == #"[[1],"a",[2],"b",[3],"c",[4],"d"]"#)
    }

    @Test func `A secret is masked at any depth`() throws {
        let json = try StableEncoder().encode(["user": [Optional(Secret("hunter2"))]])
        #expect(json.text == #"{"user":[{"$secret":"masked"}]}"#)
    }

    @Test func `An object that contains itself is an error, not a crash`() {
        let loop = Loop()
        loop.next = loop
        defer { loop.next = nil }
        #expect(throws: EncodingError.self) { try StableEncoder().encode(loop) }
    }

    @Test func `Of two values for one key only the last is written, as JSONEncoder does`() throws {
        struct Card: Encodable {
            let number = "4111 1111"
            let name = "Ada"
        }
        struct Redacted: Encodable {
            enum Keys: CodingKey { case number }

            func encode(to encoder: any Encoder) throws {
                try Card().encode(to: encoder)
                var container = encoder.container(keyedBy: Keys.self)
                try container.encode("hidden", forKey: .number)
            }
        }
        #expect(try StableEncoder().encode(Redacted()) == JSON(parsing: JSONEncoder().encode(Redacted())))
    }
}
