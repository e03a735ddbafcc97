import Sluice
import Testing

struct StateDrivenEffectTests {
    /// Says the name of the channel every 100 ms.
    private var polling: Pipeline<String?> {
        .run(while: \.self) { channel in
            .run { send in
                while true {
                    await send(Timeline.Word(text: channel))
                    try await send.clock.sleep(for: .milliseconds(100))
                }
            }
        }
    }

    @Test func `The effect starts when the id appears, restarts when it changes, and stops when it goes`() {
        let timeline = Timeline(polling)
        timeline.at(10).tune(to: "a").at(150).tune(to: "b").at(260).tune(to: nil)
        #expect(timeline.text == "a@10 a@110 b@150 b@250")
    }

    @Test func `It starts from the initial state, and an equal id does not restart it`() {
        let timeline = Timeline(channel: "a", polling)
        timeline.at(50).tune(to: "a").at(150).tune(to: nil)
        #expect(timeline.text == "a@0 a@100")
    }

    @Test func `One that ended or failed by itself waits for the id to change`() {
        let timeline = Timeline(channel: "a", .run(while: \.self) { .failure($0, after: 10) })
        timeline.at(50).tune(to: "a").at(100).tune(to: nil).tune(to: "a")
        #expect(timeline.text == "!a@10 !a@110")
    }

    @Test func `What it had queued is dropped when its own action ends it`() {
        let leaving = Pipeline<String?>.run(while: \.self) { channel in
            .just(Timeline.Word(text: channel), Rewrite<String?> { $0 = nil }, Timeline.Word(text: "late"))
        }
        #expect(Timeline(channel: "a", leaving).text == "a@0")
    }

    @MainActor @Test func `Each instance has its own, which ends with it`() {
        let store = Board.store(Board(list: [Widget(id: 1), Widget(id: 2)])) {
            .run(while: { $0.count > 0 ? $0.id : nil }) { .reply("\($0)", after: 3_600_000) }
        }
        var running: [[InstanceAddress.Step]] { store.runningEffects.map(\.address.steps) }
        store.child(Board.list, id: 2)?.dispatch(Widget.Event.didTap)
        store.rewrite { $0.list[id: 1]?.count = 1 }
        #expect(running == [[.init(scope: "list", id: 2)], [.init(scope: "list", id: 1)]])
        store.rewrite { $0.list.remove(id: 2) }
        #expect(running == [[.init(scope: "list", id: 1)]])
    }

    @Test func `False counts as no id`() {
        let timeline = Timeline(.run(while: { $0 == "on" }) { _ in .job("a", taking: 100) })
        timeline.at(10).tune(to: "on").at(50).tune(to: "off").at(200).tune(to: "on")
        #expect(timeline.text == "+a@10 +a@200 -a@300")
    }

    @Test func `It can read later state without being restarted by it`() {
        let reading = Pipeline<String?>.run(while: \.?.first) { _, getState in
            .run { send in
                try await send.clock.sleep(for: .milliseconds(100))
                let channel = await getState()
                await send(Timeline.Word(text: channel ?? "none"))
            }
        }
        #expect(Timeline(channel: "a1", reading).at(50).tune(to: "a2").text == "a2@100")
    }
}
