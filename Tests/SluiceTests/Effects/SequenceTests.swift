import Sluice
import Synchronization
import Testing

struct SequenceTests {
    /// Numbers from 1, as fast as they are asked for.
    private final class Firehose: Sendable {
        private let count = Atomic(0)

        var produced: Int { count.load(ordering: .relaxed) }

        func numbers(upTo last: Int) -> AsyncStream<Int> {
            AsyncStream { self.produced < last ? self.count.add(1, ordering: .relaxed).newValue : nil }
        }
    }

    private struct Number: ActionProtocol { let value: Int }

    let timeline = Timeline()

    @Test func `Each element arrives as it comes, and the stream ends with the sequence`() {
        let (words, source) = AsyncStream.makeStream(of: String.self)
        timeline.run(.concat(.from(words) { Timeline.Word(text: $0) }, .word("end")))
        source.yield("a")
        timeline.at(10)
        source.yield("b")
        source.finish()
        #expect(timeline.text == "a@0 b@10 end@10")
    }

    @Test func `An error arrives after the elements before it, and a retry makes the sequence anew`() {
        let socket: @Sendable () -> AsyncThrowingStream<Timeline.Word, any Error> = {
            AsyncThrowingStream { source in
                source.yield(Timeline.Word(text: "a"))
                source.finish(throwing: Timeline.Failure(text: "closed"))
            }
        }
        #expect(timeline.run(.from(socket()).retry(times: 1)).text == "a@0 a@1000 !closed@1000")
    }

    @Test func `A cancel ends the iteration`() {
        let (words, source) = AsyncStream.makeStream(of: Timeline.Word.self)
        timeline.run(.from(words).cancellable(id: 1)).run(.cancel(id: 1))
        let result = source.yield(Timeline.Word(text: "late"))
        #expect("\(result)" == "terminated")
        #expect(timeline.text == "")
    }

    @MainActor @Test func `Memory is bounded when the source is faster than the store, and nothing is lost`()
        async
    {
        let source = Firehose()
        var (last, isInOrder, greatestLead) = (0, true, 0)
        let watching = Pipeline<Void>.on(action: Number.self) { number, _ in
            isInOrder = isInOrder && number.value == last + 1
            last = number.value
            greatestLead = max(greatestLead, source.produced - last)
        }
        let store = Store(initialState: (), reducer: .empty, middleware: watching)
        await store.run(.from(source.numbers(upTo: 20_000), Number.init)).wait()
        #expect(last == 20_000 && isInOrder)
        #expect(greatestLead <= 2_048)
    }

    @Test func `An endless source that never waits can be cancelled in the middle of a batch`() {
        let source = Firehose()
        let stopping = Pipeline<String?>.on(action: Timeline.Word.self) { word, context in
            if word.text == "3" { context.run(.cancel(id: 1)) }
        }
        let timeline = Timeline(stopping)
        timeline.run(.from(source.numbers(upTo: .max)) { Timeline.Word(text: "\($0)") }.cancellable(id: 1))
        #expect(timeline.text == "1@0 2@0 3@0")
        #expect(source.produced <= 2_049)
    }
}
