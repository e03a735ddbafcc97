import Sluice
import SluiceTesting
import Testing

struct TimingTests {
    let timeline = Timeline()

    @Test func `The store's clock is readable from a body and a context`() {
        timeline.at(250).run(.run { await $0(Timeline.Word(text: "\($0.clock.now.offset)")) })
        #expect(timeline.store.context.clock.now.offset == .milliseconds(250))
        #expect(timeline.text == "0.25 seconds@250")
    }

    @MainActor @Test func `The clock is the continuous clock by default`() async {
        let store = Store(initialState: 0, reducer: Rewrite<Int>.reducer)
        let elapsed = await ContinuousClock().measure {
            await store.run(.just(Rewrite<Int> { $0 = 1 }).delay(.milliseconds(2))).wait()
        }
        #expect(store.state == 1 && elapsed >= .milliseconds(2))
    }

    @Test func `A delay counts from when its stream begins`() {
        timeline.at(5).run(.concat(.reply("a", after: 10), .word("b").delay(.milliseconds(100))))
        timeline.run(.word("zero").delay(.zero), .word("negative").delay(.seconds(-1)))
        #expect(timeline.text == "zero@5 negative@5 a@15 b@115")
    }

    @Test func `Debounce starts the last of a burst after a pause`() {
        for (time, text) in [(0, "a"), (99, "ab"), (150, "abc"), (400, "x")] {
            timeline.at(time).run(.word(text).debounce(id: 1, for: .milliseconds(100)))
        }
        #expect(timeline.text == "abc@250 x@500")
    }

    @Test func `Debounce also cancels a stream that has started, and a cancel ends the pause`() {
        for (time, text) in [(0, "a"), (120, "b"), (300, "c")] {
            timeline.at(time).run(.job(text, taking: 50).debounce(id: 1, for: .milliseconds(100)))
        }
        timeline.at(350).run(.cancel(id: 1))
        #expect(timeline.text == "+a@100 +b@220 -b@270")
    }

    @Test func `A timeout cancels its stream and fails`() {
        #expect(
            timeline.run(.job("a", taking: 101).timeout(.milliseconds(100))).text
                == "+a@0 !EffectTimeoutError@100")
    }

    @Test func `A stream that ends in time, in any way, stops its timeout`() {
        let streams: [ActionStream] = [
            .word("a"), .reply("b", after: 10), .failure("c", after: 20),
            .reply("d", after: 90).latest(id: 1),
        ]
        for stream in streams { timeline.run(stream.timeout(.milliseconds(100))) }
        timeline.at(30).run(.cancel(id: 1))
        #expect(timeline.store.clock.sleeperCount == 0)
        #expect(timeline.text == "a@0 b@10 !c@20")
    }

    @Test func `A timeout outside a queue counts the wait, and one inside does not`() {
        timeline.run(
            .reply("first", after: 100).queued(id: 1),
            .reply("outside", after: 10).queued(id: 1).timeout(.milliseconds(50)),
            .reply("inside", after: 10).timeout(.milliseconds(50)).queued(id: 1))
        #expect(timeline.text == "!EffectTimeoutError@50 first@100 inside@110")
    }

    @MainActor @Test func `A limit too long for the real clock does not trap`() async {
        let store = Store(initialState: 0, reducer: Rewrite<Int>.reducer)
        let work = ActionStream.just(Rewrite<Int> { $0 = 1 }).delay(.milliseconds(20))
        await store.run(work.timeout(.seconds(Int.max))).wait()
        #expect(store.state == 1)
    }
}
