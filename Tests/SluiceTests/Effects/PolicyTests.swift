import Sluice
import Testing

struct PolicyTests {
    let timeline = Timeline()

    @Test func `Latest wins`() {
        timeline.run(.reply("slow", after: 100).latest(id: 1), .reply("other", after: 100).latest(id: 2))
        timeline.at(50).run(.reply("quick", after: 10).latest(id: 1))
        #expect(timeline.text == "quick@60 other@100")
    }

    @Test func `A superseded run's error and its queued messages are dropped`() {
        timeline.run(.failure("old", after: 100).latest(id: 1))
        timeline.at(50).run(.word("queued").latest(id: 1), .word("new").latest(id: 1))
        #expect(timeline.text == "new@50")
    }

    @Test func `Ids of different types are different ids`() {
        enum Search { case request }
        enum Save { case request }
        timeline.run(.reply("search", after: 10).latest(id: Search.request))
        timeline.run(.reply("save", after: 20).latest(id: Save.request), .cancel(id: "request"))
        #expect(timeline.text == "search@10 save@20")
    }

    @Test func `Ignore while busy turns streams away until the first has ended, however it ends`() {
        timeline.run(.job("a", taking: 100).ignoreWhileBusy(id: 1))
        timeline.at(99).run(.job("b", taking: 100).ignoreWhileBusy(id: 1))
        timeline.at(100).run(.failure("c", after: 10).ignoreWhileBusy(id: 1))
        timeline.at(110).run(.job("d", taking: 100).ignoreWhileBusy(id: 1))
        timeline.at(120).run(.cancel(id: 1), .word("e").ignoreWhileBusy(id: 1))
        #expect(timeline.text == "+a@0 -a@100 !c@110 +d@110 e@120")
    }

    @Test func `Queued streams run one at a time, in order`() {
        for (name, time) in [("a", 30), ("b", 10), ("c", 20)] {
            timeline.run(.job(name, taking: time).queued(id: 1))
        }
        #expect(timeline.text == "+a@0 -a@30 +b@30 -b@40 +c@40 -c@60")
    }

    @Test func `At most n run at once`() {
        for (name, time) in [("a", 50), ("b", 10), ("c", 20), ("d", 40)] {
            timeline.run(.job(name, taking: time).queued(id: 1, limit: 2))
        }
        #expect(timeline.text == "+a@0 +b@0 -b@10 +c@10 -c@30 +d@30 -a@50 -d@70")
    }

    @Test(arguments: [0, -1])
    func `A limit below one counts as one`(limit: Int) {
        timeline.run(.reply("a", after: 10).queued(id: 1, limit: limit))
        timeline.run(.reply("b", after: 10).queued(id: 1, limit: limit))
        #expect(timeline.text == "a@10 b@20")
    }

    @Test func `A queued stream's failure arrives before the next one begins`() {
        timeline.run(
            .failure("a", after: 10).queued(id: 1),
            .failure("b", after: 10).queued(id: 1).catch { _ in Timeline.Word(text: "caught") },
            .job("c", taking: 10).queued(id: 1))
        timeline.at(100).run(.failure("d", after: 10).queued(id: 1), .word("e").queued(id: 1))
        #expect(timeline.text == "!a@10 caught@20 +c@20 -c@30 !d@110 e@110")
    }

    @Test func `Cancelling an id also cancels work that is still waiting its turn`() {
        for name in ["a", "b", "c"] { timeline.run(.job(name, taking: 100).queued(id: 1)) }
        timeline.at(50).run(.cancel(id: 1), .job("d", taking: 10).queued(id: 1))
        #expect(timeline.text == "+a@0 +d@50 -d@60")
    }

    @Test func `Cancelling one queued stream, running or waiting, leaves the others their turns`() {
        for name in ["a", "b", "c"] {
            timeline.run(.job(name, taking: 100).queued(id: 1).cancellable(id: name))
        }
        timeline.at(10).run(.cancel(id: "b"))
        timeline.at(20).run(.cancel(id: "a"))
        #expect(timeline.text == "+a@0 +c@20 -c@120")
    }

    @Test func `Cancellable streams run together and are cancelled together`() {
        timeline.run(.job("a", taking: 100).cancellable(id: 1), .job("b", taking: 100).cancellable(id: 1))
        timeline.at(50).run(.cancel(id: 1), .cancel(id: "unknown"))
        #expect(timeline.text == "+a@0 +b@0")
    }

    @Test func `Policies that share an id see each other`() {
        timeline.run(.job("a", taking: 100).queued(id: 1), .job("b", taking: 100).queued(id: 1))
        timeline.at(10).run(.word("ignored").ignoreWhileBusy(id: 1))
        timeline.at(20).run(.job("c", taking: 10).latest(id: 1))
        #expect(timeline.text == "+a@0 +c@20 -c@30")
    }

    @Test func `Policies stacked on one stream can share an id`() {
        let stream = ActionStream.job("a", taking: 10).queued(id: 1).ignoreWhileBusy(id: 1).queued(id: 1)
        #expect(timeline.run(stream.debounce(id: 1, for: .milliseconds(5))).text == "+a@5 -a@15")
    }

    @Test func `A policy on one branch of a merge leaves the other branches running`() {
        timeline.run(.merge(.reply("a", after: 100).latest(id: 1), .reply("beside", after: 100)))
        timeline.at(10).run(.reply("b", after: 10).latest(id: 1))
        #expect(timeline.text == "b@20 beside@100")
    }

    @Test func `The branches of a merge can queue among themselves`() {
        timeline.run(.merge(["a", "b", "c"].map { .reply($0, after: 10).queued(id: 1, limit: 2) }))
        #expect(timeline.text == "a@10 b@10 c@20")
    }

    @Test func `A step of a concat holds its id only while it runs`() {
        timeline.run(
            .concat(.reply("a", after: 10), .reply("b", after: 10).latest(id: 1), .reply("c", after: 10)))
        timeline.at(5).run(.cancel(id: 1))
        timeline.at(25).run(.cancel(id: 1))
        #expect(timeline.text == "a@10 b@20 c@30")
    }

    @Test func `A concat stops at a step that is cancelled or fails`() {
        timeline.run(.concat(.reply("a", after: 10).latest(id: 1), .word("after a")))
        timeline.run(.concat(.failure("b", after: 10), .word("after b")))
        timeline.at(5).run(.cancel(id: 1))
        #expect(timeline.text == "!b@10")
    }

    @Test func `An error in one branch of a merge cancels the others and frees their turns`() {
        timeline.run(.merge(.failure("a", after: 10), .job("b", taking: 100).queued(id: 1)))
        timeline.run(.reply("c", after: 10).queued(id: 1))
        #expect(timeline.text == "+b@0 !a@10 c@20")
    }

    @Test func `A branch that waits its turn does not start while its merge is being stopped`() {
        let (first, second) = (ActionStream.job("a", taking: 100), ActionStream.word("b"))
        timeline.run(.merge(first.queued(id: 1), second.queued(id: 1), .failure("c", after: 10)))
        #expect(timeline.text == "+a@0 !c@10")
    }

    @Test func `An effect can send an event as well as an action, under the same cancellation promise`() {
        func events(_ text: String) -> ActionStream {
            let later = ActionStream.run { send in
                try? await send.clock.sleep(for: .milliseconds(10))
                await send.dispatch(Timeline.Word(text: text))
            }
            return .merge(.dispatch(Timeline.Word(text: text)), later).cancellable(id: text)
        }
        timeline.run(events("kept"), events("queued"), events("late"), .cancel(id: "queued"))
        timeline.at(5).run(.cancel(id: "late"))
        #expect(timeline.text == "event:kept@0 event:late@0 event:kept@10")
    }

    @Test func `Long queues, concats and merges do not overflow the stack`() {
        let words = Array(repeating: ActionStream.word("a"), count: 2_000)
        timeline.run(.reply("first", after: 1).queued(id: 1), .merge(words.map { $0.queued(id: 1) }))
        timeline.run(words.reduce(.empty) { .concat($0, $1) }, words.reduce(.empty) { .merge($0, $1) })
        #expect(timeline.entries.count == 6_001)
    }

    @Test func `Waiting work does not get a turn while its id is being cancelled`() {
        timeline.run(.reply("bystander", after: 50).cancellable(id: 2))
        timeline.run(.reply("a", after: 100).queued(id: 1), .cancel(id: 2).queued(id: 1))
        timeline.at(10).run(.cancel(id: 1))
        #expect(timeline.text == "bystander@50")
    }

    @Test func `A stream can cancel its own id without cancelling itself`() {
        timeline.run(.reply("old", after: 100).cancellable(id: 1))
        timeline.run(.concat(.cancel(id: 1), .reply("new", after: 10)).cancellable(id: 1))
        #expect(timeline.text == "new@10")
    }
}
