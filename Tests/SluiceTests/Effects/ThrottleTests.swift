import Sluice
import Testing

struct ThrottleTests {
    let timeline = Timeline()

    private func throttled(_ stream: ActionStream, _ edges: ThrottleEdges = .both) -> ActionStream {
        stream.throttle(id: 1, for: .milliseconds(100), edges: edges)
    }

    @Test(arguments: [
        (ThrottleEdges.leading, "a@0 d@130 e@500"), (.trailing, "c@100 d@200 e@600"),
        (.both, "a@0 c@100 d@200 e@500"),
    ])
    func `A throttle lets through the edges that it was asked for`(edges: ThrottleEdges, expected: String) {
        let input = [(0, "a"), (30, "b"), (60, "c"), (130, "d"), (500, "e")]
        for (time, text) in input { timeline.at(time).run(throttled(.word(text), edges)) }
        #expect(timeline.text == expected)

        let oneStream = ActionStream.merge(input.map { .reply($1, after: $0) })
        #expect(Timeline().run(throttled(oneStream, edges)).text == expected)
    }

    @Test(arguments: [ThrottleEdges.leading, .trailing, .both], 0..<10 as Range<UInt64>)
    func `Throttled outputs are always a full window apart, and never a value from an earlier window`(
        edges: ThrottleEdges, seed: UInt64
    ) {
        var random = SplitMix(seed: seed)
        // Steps of a quarter window make many arrive exactly as a window ends.
        var times = [0]
        for _ in 1..<60 {
            times.append(times.last! + [0, 25, 25, 50, 100, 225].randomElement(using: &random)!)
        }
        var next = 0
        while next < times.count {
            let burst = next..<min(next + .random(in: 1...4, using: &random), times.count)
            let steps = burst.map { ActionStream.reply("\($0)", after: times[$0] - times[next]) }
            timeline.at(times[next]).run(throttled(.merge(steps), edges))
            next = burst.upperBound
        }
        let output = timeline.entries.map { (index: Int($0.text)!, time: $0.time) }

        for (earlier, later) in zip(output, output.dropFirst()) {
            #expect(later.time - earlier.time >= 100 && later.index > earlier.index)
        }
        for (index, time) in output {
            #expect((0...(edges == .leading ? 0 : 100)).contains(time - times[index]))
            #expect(!times[index...].dropFirst().contains { $0 < time })
        }
        // Nothing is held back for longer than it must be.
        let served = edges == .leading ? -99...0 : 0...100
        for sent in times { #expect(output.contains { served.contains($0.time - sent) }) }
        #expect(!timeline.store.hasRunningEffects)
    }

    @Test func `A cancel drops the held message and leaves the window shut`() {
        timeline.run(throttled(.word("a"))).at(10).run(throttled(.word("b")))
        timeline.at(20).run(.cancel(id: 1))
        timeline.at(150).run(throttled(.word("c")))
        timeline.at(160).run(.cancel(id: 1), throttled(.word("d")))
        #expect(timeline.text == "a@0 c@150 d@250")
    }

    @Test func `A concat goes on when the held message has gone out`() {
        timeline.run(.concat(throttled(.word("a")), throttled(.word("b")), .word("c")))
        #expect(timeline.text == "a@0 b@100 c@100")
    }

    @Test func `A stream that goes on when its held message is replaced still waits for the window`() {
        timeline.run(
            throttled(.word("a")), .concat(throttled(.word("b")), throttled(.word("c"))),
            throttled(.word("d")))
        #expect(timeline.text == "a@0 c@100")
    }

    @Test func `An error is not throttled`() {
        timeline.run(throttled(.concat(.word("a"), .failure("b", after: 10))))
        #expect(timeline.text == "a@0 !b@10")
    }

    @Test func `Events are throttled too, and each id has its own window`() {
        for text in ["a", "b", "c"] { timeline.run(throttled(.dispatch(Timeline.Word(text: text)))) }
        timeline.run(.word("other").throttle(id: 2, for: .milliseconds(100)))
        #expect(timeline.text == "event:a@0 other@0 event:c@100")
    }

    @Test func `A held message is dropped when the stream that sent it is superseded`() {
        timeline.run(throttled(.word("a")), throttled(.word("stale").latest(id: "search")))
        timeline.at(10).run(.reply("fresh", after: 10).latest(id: "search"))
        #expect(timeline.text == "a@0 fresh@20")
    }

    @Test func `A message that comes as the window ends goes out in place of the held one`() {
        timeline.run(throttled(.reply("b", after: 100), .trailing))
        timeline.run(throttled(.word("a"), .trailing))
        #expect(timeline.text == "b@100")
    }
}
