import Sluice
import SluicePlugins
import Testing

/// The recorder encodes only what an action may have changed, and must miss nothing by it.
@MainActor struct RecordingCostTests {
    private struct Edit<State>: ActionProtocol, Encodable {
        let apply: @Sendable (inout State) -> Void

        func encode(to encoder: any Encoder) {}
    }

    /// The state that a recording ends in.
    private func recorded<State: Encodable & SendableMetatype>(
        from state: State, _ edits: @Sendable (inout State) -> Void...
    )
        throws -> JSON
    {
        let buffer = RecordingBuffer(lastEvents: .max)
        let store = Store(
            initialState: state, reducer: Reducer<State> { (state, edit: Edit<State>) in edit.apply(&state) },
            middleware: RecorderMiddleware(to: buffer, payloads: .shown))
        for edit in edits { store.trigger(Edit(apply: edit)) }
        var reader = try RecordingReader(data: #require(buffer.recording).data)
        while try reader.next() != nil {}
        return reader.state.json
    }

    @Test func `A row that did not change is not encoded again`() throws {
        struct Row: Encodable {
            let encodings: Locked<Int>
            var isDone = false

            func encode(to encoder: any Encoder) throws {
                encodings.withLock { $0 += 1 }
                try isDone.encode(to: encoder)
            }
        }
        let encodings = Locked(0)
        let rows = Array(repeating: Row(encodings: encodings), count: 100)
        let last = try recorded(from: ["rows": rows], { $0["rows"]?[7].isDone = true }, { _ in })
        #expect(last["rows"]?.array?[7] == true)
        #expect(encodings.withLock { $0 } == 101)
    }

    @Test func `A change that equality ignores is recorded`() throws {
        struct Row: Encodable, Equatable {
            var note = ""

            static func == (lhs: Row, rhs: Row) -> Bool { true }
        }
        #expect(try recorded(from: [Row()], { $0[0].note = "new" }) == [["note": "new"]])
    }

    @Test func `A change made to an object in place is recorded`() throws {
        final class Counter: Encodable { var count = 0 }
        struct Row: Encodable { let counter: Counter? }
        let last = try recorded(from: [Row(counter: Counter())], { $0[0].counter?.count += 1 })
        #expect(last == [["counter": ["count": 1]]])
    }

    @Test func `Rows that change places, come and go are recorded`() throws {
        let last = try recorded(
            from: [[1], [2], [3]], { $0.reverse() }, { $0.removeLast() }, { $0.insert([4], at: 0) },
            { $0[1].append(5) })
        #expect(last == [[4], [3, 5], [2]])
    }
}
