import Sluice
import SluicePlugins
import Testing

@Suite struct StatePatchTests {
    private func patch(from old: JSON, to new: JSON) -> String {
        JSON.array(StatePatch.changes(from: old, to: new).map(\.json)).text
    }

    private func rows(_ ids: some Sequence<Int>, done: Int? = nil) -> JSON {
        .array(ids.map { ["id": JSON($0), "done": .bool($0 == done)] })
    }

    @Test func `Equal states have no changes`() {
        #expect(patch(from: rows(0..<5), to: rows(0..<5)) == "[]")
    }

    @Test func `An edit in a long list names only the field`() {
        let expected = #"[{"op":"replace","path":"/700/done","value":true}]"#
        #expect(patch(from: rows(0..<1000), to: rows(0..<1000, done: 700)) == expected)
    }

    @Test func `Rows removed far apart leave the rows between them alone`() {
        let kept = (0..<1000).filter { $0 != 3 && $0 != 900 }
        let expected = #"[{"op":"remove","path":"/900"},{"op":"remove","path":"/3"}]"#
        #expect(patch(from: rows(0..<1000), to: rows(kept)) == expected)
    }

    @Test func `A row that moves and changes is one move and one edit`() {
        let expected =
            #"[{"op":"move","from":"/0","path":"/99"},{"op":"replace","path":"/99/done","value":true}]"#
        #expect(patch(from: rows(0..<100), to: rows(Array(1..<100) + [0], done: 0)) == expected)
    }

    @Test func `A sliding window of plain values is one removal and one insertion`() {
        let old = JSON.array((0..<100).map { JSON($0) })
        let new = JSON.array((1...100).map { JSON($0) })
        #expect(
            patch(from: old, to: new)
                == #"[{"op":"remove","path":"/0"},{"op":"add","path":"/99","value":100}]"#)
    }

    @Test func `Emptying a list is one change`() {
        #expect(patch(from: rows(0..<1000), to: []) == #"[{"op":"replace","path":"","value":[]}]"#)
    }

    @Test func `An enum that changes its case is one change`() {
        let expected = #"[{"op":"replace","path":"","value":{"loaded":{}}}]"#
        #expect(patch(from: ["loading": [:]], to: ["loaded": [:]]) == expected)
    }

    @Test func `Slashes and tildes in a key are escaped`() {
        #expect(patch(from: ["a/\u{301}~": 1], to: [:]) == "[{\"op\":\"remove\",\"path\":\"/a~1\u{301}~0\"}]")
    }

    @Test(arguments: [[], [""], ["", "a", ""], ["~1", "~0/"], ["\u{301}", "/\u{301}~\u{301}"]])
    func `A path is read back from its pointer`(path: [String]) throws {
        #expect(try StateChange.path(at: StateChange.pointer(to: path)) == path)
    }

    @Test func `A pointer with a stray tilde or too many parts is refused`() throws {
        let deepest = String(repeating: "/a", count: RecordingFormat.depthLimit)
        #expect(try StateChange.path(at: deepest).count == RecordingFormat.depthLimit)
        for pointer in ["/a~", "/~2", "/~~0", deepest + "/a"] {
            #expect(throws: FormatError.self) { try StateChange.path(at: pointer) }
        }
    }

    @Test func `A list shuffled beyond the limit on moves is written whole`() throws {
        let new = rows((0..<1500).reversed())
        #expect(StatePatch.changes(from: rows(0..<1500), to: new) == [StateChange(.replace(new), at: [])])
    }

    @Test(arguments: 0..<4 as Range<UInt64>)
    func `Applying the changes gives the new state, for random edits`(seed: UInt64) throws {
        var random = SplitMix(seed: seed)
        var state = random.value(depth: 3)
        let patched = PatchedState(state)
        for _ in 0..<250 {
            let next = random.edit(state, depth: 3)
            try patched.apply(StatePatch.changes(from: state, to: next))
            try #require(patched.json == next)
            state = next
        }
    }
}

extension SplitMix {
    private mutating func roll(_ count: Int) -> Int { .random(in: 0..<count, using: &self) }

    fileprivate mutating func value(depth: Int) -> JSON {
        switch roll(depth > 0 ? 6 : 3) {
        case 0: JSON(roll(3))
        case 1: .string(["", "a", "~/"][roll(3)])
        case 2: .null
        case 3: ["id": JSON(roll(9)), "v": value(depth: depth - 1)]
        default: .array((0..<roll(9)).map { _ in value(depth: depth - 1) })
        }
    }

    fileprivate mutating func edit(_ json: JSON, depth: Int) -> JSON {
        switch json {
        case .array(var elements) where roll(20) > 0:
            for _ in 0..<roll(4) {
                let index = roll(elements.count + 1)
                guard index < elements.count, roll(4) > 0 else {
                    elements.insert(value(depth: depth - 1), at: index)
                    continue
                }
                let element = elements.remove(at: index)
                switch roll(3) {
                case 0: elements.insert(element, at: roll(elements.count + 1))
                case 1: elements.insert(edit(element, depth: depth - 1), at: index)
                default: break
                }
            }
            return .array(elements)
        case .object(let members) where roll(5) > 0:
            let key = ["v", "w", "0"][roll(3)]
            let member = JSON.Member(key, edit(json[key] ?? .null, depth: depth - 1))
            return .object(members.filter { $0.key != key } + (roll(4) > 0 ? [member] : []))
        default:
            return value(depth: depth)
        }
    }
}
