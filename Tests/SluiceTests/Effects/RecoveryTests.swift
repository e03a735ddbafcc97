import Sluice
import SluiceTesting
import Testing

struct RecoveryTests {
    let timeline = Timeline()
    let attempt = ActionStream.concat(.word("try"), .failure("down", after: 10))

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

    @Test func `A newer request ends an older one that is waiting to retry, wherever latest is written`() {
        timeline.run(attempt.latest(id: 1).timeout(.seconds(9)).retry(times: 3))
        timeline.at(500).run(.job("new", taking: 2_000).latest(id: 1))
        #expect(timeline.text == "try@0 +new@500 -new@2500")
    }

    @Test func `An id written inside a retry cancels it during the back-off`() {
        timeline.run(attempt.cancellable(id: 1).cancellable(id: 2).retry(times: 3))
        timeline.at(1_500).run(.cancel(id: 1))
        #expect(timeline.text == "try@0 try@1010")
    }

    @Test func `A stream that waits to retry is busy for others, and not for itself`() {
        timeline.run(attempt.ignoreWhileBusy(id: 1).retry(times: 1))
        timeline.at(500).run(.word("ignored").ignoreWhileBusy(id: 1))
        #expect(timeline.text == "try@0 try@1010 !down@1020")
    }

    @Test func `An attempt that lasts long enough starts the count and the wait over`() {
        let socket = ActionStream.run { send in
            await send(Timeline.Word(text: "try"))
            if send.clock.now.offset == .seconds(3) { try await send.clock.sleep(for: .seconds(2)) }
            throw Timeline.Failure(text: "down")
        }
        timeline.run(socket.retry(times: 2, resetAfter: .seconds(2)))
        #expect(timeline.text == "try@0 try@1000 try@3000 try@6000 try@8000 !down@8000")
    }

    /// Fails at once until `end`, and each time goes on with itself a millisecond later.
    private static func poll(until end: Int) -> ActionStream {
        ActionStream.run { send in
            guard send.clock.now.offset >= .milliseconds(end) else { throw Timeline.Failure(text: "down") }
            await send(Timeline.Word(text: "up"))
        }
        .catch { _ in poll(until: end).delay(.milliseconds(1)) }
    }

    @Test func `A catch that returns its own stream can go on without end`() {
        timeline.run(.concat(Self.poll(until: 20_000), .word("after")))
        #expect(timeline.text == "up@20000 after@20000")
    }

    @Test func `Such a catch can be cancelled in any round`() {
        timeline.run(Self.poll(until: 100).cancellable(id: 1)).at(50).run(.cancel(id: 1))
        #expect(timeline.text == "")
    }

    @Test func `An error in the last step of an inner catch reaches the outer one`() {
        let inner = ActionStream.failure("b", after: 10).catch { _ in
            ActionStream.concat(.word("inner"), .failure("c", after: 10))
        }
        let outer = ActionStream.concat(.word("a"), inner).catch { _ in Timeline.Word(text: "outer") }
        #expect(timeline.run(outer).text == "a@0 inner@10 outer@20")
    }
}
