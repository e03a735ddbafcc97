import Sluice
import Testing

/// Policies that set each other off within one call.
struct StackingTests {
    let timeline = Timeline()

    private func throttled(_ stream: ActionStream, _ edges: ThrottleEdges = .both) -> ActionStream {
        stream.throttle(id: "window", for: .milliseconds(100), edges: edges)
    }

    @Test func `Work that is being cancelled does not take the turn that the cancel frees in another queue`()
    {
        timeline.run(
            .reply("bystander", after: 50).cancellable(id: "other"),
            .reply("a", after: 100).queued(id: "queue").cancellable(id: 1),
            .concat(.word("b").queued(id: "queue").cancellable(id: 1), .word("after b")),
            .reply("c", after: 10).latest(id: "other").queued(id: "queue").cancellable(id: 1))
        timeline.at(10).run(.cancel(id: 1))
        #expect(timeline.text == "bystander@50")
    }

    @Test func `A stream that is being cancelled does not finish because the cancel set another going`() {
        timeline.run(
            .reply("a", after: 100).queued(id: "queue").cancellable(id: 1),
            .concat(throttled(.word("held"), .trailing).cancellable(id: 1), .word("after held")),
            throttled(.word("next"), .trailing).queued(id: "queue"))
        timeline.at(10).run(.cancel(id: 1))
        #expect(timeline.text == "next@100")
    }

    private struct Endings: MonitoringMiddleware {
        let outcomes = Journal<String>()

        func effectDidEnd(_ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<Board>) {
            outcomes.add("\(outcome)")
        }
    }

    @MainActor @Test func `Work that waits its turn when its instance ends is cancelled without starting`() {
        let endings = Endings()
        let store = Board.store(Board(details: Widget(id: 1)), parent: Pipeline { endings })
        let details = WidgetPlace.optional.context(in: store)
        details?.run(.reply("a", after: 3_600_000).queued(id: 1))
        details?.run(.just(Widget.Action.add(1)).queued(id: 1))
        store.rewrite { $0.details = nil }
        #expect(endings.outcomes.entries == ["cancelled", "cancelled"])
    }

    @Test func `A stream that is cancelled between two of its messages leaves the throttle alone`() {
        let cancelling = ActionStream.concat(
            throttled(.word("held")), .cancel(id: 1), throttled(.word("last")))
        let burst = ActionStream.just(Timeline.Word(text: "a"), Timeline.Word(text: "b"))
        timeline.run(throttled(.word("first")), cancelling)
        timeline.run(throttled(burst).delay(.milliseconds(10)).cancellable(id: 1))
        #expect(timeline.text == "first@0 last@100")
    }

    @Test func `A timeout outside a queue arrives before the next in line begins`() {
        timeline.run(
            .job("a", taking: 100).queued(id: 1).timeout(.milliseconds(10)),
            .job("b", taking: 100).queued(id: 1).timeout(.milliseconds(20))
                .catch { _ in Timeline.Word(text: "caught") },
            .job("c", taking: 10).queued(id: 1))
        #expect(timeline.text == "+a@0 !EffectTimeoutError@10 +b@10 caught@20 +c@20 -c@30")
    }

    @Test func `A newer request that gets its turn through a timeout ends the older one's retries`() {
        timeline.run(
            .job("old", taking: 100).latest(id: 1).queued(id: "queue").timeout(.milliseconds(10))
                .retry(times: 1),
            .job("new", taking: 10).latest(id: 1).queued(id: "queue"))
        #expect(timeline.text == "+old@0 +new@10 -new@20")
    }

    @Test func `A cancel reaches the stream whose start gave it its turn`() {
        timeline.run(.reply("a", after: 100).queued(id: "queue").cancellable(id: 1))
        timeline.run(.cancel(id: 2).queued(id: "queue"))
        timeline.run(.reply("b", after: 10).latest(id: 1).cancellable(id: 2))
        #expect(timeline.text == "")
    }

    @Test(arguments: [ThrottleEdges.leading, .trailing, .both])
    func `Two throttles on one stream that share an id act as one`(edges: ThrottleEdges) {
        let steady = ActionStream.merge((0..<8).map { .reply("\($0)", after: $0 * 30) })
        timeline.run(throttled(throttled(steady, edges), edges))
        #expect(timeline.text == Timeline().run(throttled(steady, edges)).text)
    }
}
