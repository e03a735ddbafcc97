import Sluice
import SluiceTesting
import Testing

struct TimingTests {
    let timeline = Timeline()
    let attempt = ActionStream.concat(.word("try"), .failure("down", after: 10))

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

    @Test func `Retry backs off up to its longest wait, and passes on the last error`() {
        timeline.run(attempt.retry(times: 4, delay: .milliseconds(100), multiplier: 3, maxDelay: .seconds(1)))
        #expect(timeline.text == "try@0 try@110 try@420 try@1330 try@2340 !down@2350")
    }

    @Test func `Retry stops at the first success`() {
        let recovering = ActionStream.run { send in
            guard send.clock.now.offset >= .seconds(2) else { throw Timeline.Failure(text: "down") }
            await send(Timeline.Word(text: "up"))
        }
        #expect(timeline.run(recovering.retry(times: 9)).text == "up@3000")
    }

    @Test func `An error that is not worth it, or that has no attempts left, is not retried`() {
        timeline.run(attempt.retry(times: 3) { $0 is EffectTimeoutError })
        timeline.at(100).run(attempt.retry(times: 0))
        timeline.at(200).run(attempt.retry(times: -1))
        #expect(timeline.text == "try@0 !down@10 try@100 !down@110 try@200 !down@210")
    }

    @Test func `A cancel during the back-off ends the retries`() {
        timeline.run(attempt.retry(times: 3).latest(id: 1)).at(500).run(.cancel(id: 1))
        #expect(timeline.text == "try@0")
    }

    @Test func `Jitter shortens each wait by up to its fraction`() {
        timeline.run(attempt.retry(times: 50, delay: .seconds(1), multiplier: 1, jitter: 0.25))
        let starts = timeline.entries.dropLast().map(\.time)
        let waits = zip(starts, starts.dropFirst()).map { $1 - $0 - 10 }
        #expect(waits.count == 50 && waits.allSatisfy((750...1_000).contains))
        #expect(waits.min()! < 800 && waits.max()! > 950)
    }

    @Test(arguments: [1e300, .infinity])
    func `A huge multiplier reaches the longest wait without overflowing`(multiplier: Double) {
        timeline.run(attempt.retry(times: 2, multiplier: multiplier))
        #expect(timeline.text == "try@0 try@1010 try@61020 !down@61030")
    }

    @Test func `Debounce, timeout, retry and catch combine`() {
        for (time, text) in [(0, "a"), (100, "b")] {
            let search = ActionStream.job(text, taking: 1_000)
                .timeout(.milliseconds(200))
                .retry(times: 1, delay: .milliseconds(50))
                .catch { _ in Timeline.Word(text: "failed") }
                .debounce(id: "search", for: .milliseconds(300))
            timeline.at(time).run(search)
        }
        #expect(timeline.text == "+b@400 +b@650 failed@850")
    }

    @Test func `A retry inside a queue keeps its turn, and one outside gives it up`() {
        timeline.run(attempt.retry(times: 1).queued(id: 1), .reply("next", after: 5).queued(id: 1))
        timeline.at(2_000).run(attempt.queued(id: 1).retry(times: 1), .reply("next", after: 5).queued(id: 1))
        let inside = "try@0 try@1010 !down@1020 next@1025"
        #expect(timeline.text == inside + " try@2000 next@2015 try@3010 !down@3020")
    }

    @Test func `A catch that goes on with a stream does not catch that stream's error`() {
        timeline.run(.failure("a", after: 10).catch { _ in ActionStream.failure("b", after: 10) })
        #expect(timeline.text == "!b@20")
    }

    @MainActor @Test func `A limit too long for the real clock does not trap`() async {
        let store = Store(initialState: 0, reducer: Rewrite<Int>.reducer)
        let work = ActionStream.just(Rewrite<Int> { $0 = 1 }).delay(.milliseconds(20))
        await store.run(work.timeout(.seconds(Int.max))).wait()
        #expect(store.state == 1)
    }
}
