import Sluice
import Testing

@MainActor struct OrderTests {
    @Test func `One message at a time: one sent while another is being handled waits, and nothing nests`() {
        var steps: [String] = []
        let store = makeNotebook {
            Pipeline.on(event: Tap.self) { tap, context in
                steps.append("begin \(tap.name)")
                if tap.name == "first" {
                    context.dispatch(Tap("second"))
                    context.trigger(Note("a"))
                }
                steps.append("end \(tap.name)")
            }
        }
        let subscription = store.subscribe { notes in
            guard let last = notes.last else { return }
            steps.append("begin \(last)")
            if last == "a" { store.trigger(Note("b")) }
            steps.append("end \(last)")
        }
        store.dispatch(Tap("first"))
        subscription.cancel()

        let expected = ["first", "a", "b", "second"].flatMap { ["begin \($0)", "end \($0)"] }
        #expect(steps == expected)
    }

    @Test
    func `Events are first in, first out, and so are actions: waiting actions go before the next event`() {
        let store = makeNotebook {
            Pipeline.on(event: Tap.self) { tap, context in
                guard tap.name == "start" else { return }
                context.dispatch(Tap("event 1"))
                context.trigger(Note("action 1"))
                context.dispatch(Tap("event 2"))
                context.trigger(Note("action 2"))
            }
            Pipeline.notingTaps
        }
        store.dispatch(Tap("start"))
        #expect(store.state == ["action 1", "action 2", "start", "event 1", "event 2"])
    }

    @Test func `Two quick taps on a toggle cancel out`() {
        struct DoubleTap: EventProtocol {}
        struct Switch: ActionProtocol { let isOn: Bool }
        let store = Store(
            initialState: false, reducer: Reducer { (isOn, action: Switch) in isOn = action.isOn },
            middleware: Pipeline<Bool> {
                Pipeline.on(event: DoubleTap.self) { _, context in
                    context.dispatch(Tap())
                    context.dispatch(Tap())
                }
                Pipeline.on(event: Tap.self) { _, context in context.trigger(Switch(isOn: !context.state)) }
            })
        var seen: [Bool] = []
        let subscription = store.subscribe { seen.append($0) }
        store.dispatch(DoubleTap())
        subscription.cancel()
        #expect(seen == [false, true, false])
    }

    @Test
    func `Reducers run left to right, each on the result of the one before, and then subscribers in order`() {
        let add = Reducer<Int> { (number, _: Note) in number += 3 }
        let double = Reducer<Int> { (number, _: any ActionProtocol) in number *= 2 }
        let store = Store(initialState: 1, reducer: add <> double <> add)
        var seen: [String] = []
        let subscriptions = [
            store.subscribe(to: \.self) { seen.append("key path \($0)") },
            store.subscribe { seen.append("whole \($0)") },
            store.subscribe(selecting: { -$0 }, { seen.append("selector \($0)") }),
        ]
        seen = []
        withExtendedLifetime(subscriptions) { store.trigger(Note("go")) }
        #expect(seen == ["key path 11", "whole 11", "selector -11"])
    }

    @Test func `Every middleware is in place before any message sent from start is handled`() {
        var steps: [String] = []
        let store = makeNotebook {
            Pipeline.onStart { context in
                context.dispatch(Tap("event"))
                context.trigger(Note("action"))
                steps.append("first started")
            }
            Pipeline.on(action: Note.self) { note, _ in steps.append(note.text) }
            Pipeline.notingTaps
            Pipeline.onStart { _ in steps.append("last started") }
        }
        #expect(steps == ["first started", "last started", "action", "event"])
        #expect(store.state == ["action", "event"])
    }

    @Test func `A list of actions is queued whole, ahead of what the first one causes`() {
        let store = makeNotebook { echo }
        store.trigger([Note("a"), Note("b")])
        #expect(store.state == ["a", "b", "echo"])
    }

    @Test func `A kept context queues a list of actions as the store does`() {
        let store = makeNotebook { echo }
        MiddlewareContext(store).trigger([Note("a"), Note("b")])
        #expect(store.state == ["a", "b", "echo"])
    }

    @Test func `A queue keeps its order while it wraps round and grows`() {
        let store = makeNotebook {
            Pipeline.on(action: Note.self) { note, context in
                guard let number = Int(note.text), number < 2_048 else { return }
                context.trigger([Note("\(number * 2)"), Note("\(number * 2 + 1)")])
            }
        }
        store.trigger(Note("1"))
        store.trigger(Note("1"))
        let breadthFirst = (1..<4_096).map(String.init)
        #expect(store.state.elementsEqual(breadthFirst + breadthFirst))
    }

    @Test func `What a deinit sends as the store lets go of an event is handled in the same call`() {
        struct Parcel: EventProtocol { let contents: Farewell }
        let context = Unchecked<MiddlewareContext<Notes>>()
        let store = makeNotebook {
            Pipeline.on(event: Tap.self) {
                $1.dispatch(Parcel(contents: Farewell { context.value?.trigger(Note("freed")) }))
            }
            Pipeline.on(event: Parcel.self) { _, _ in }
        }
        context.value = MiddlewareContext(store)
        store.dispatch(Tap())
        #expect(store.state == ["freed"])
    }

    @Test func `Two stores that feed each other each handle one message at a time`() {
        let (left, right) = (makeNotebook(), makeNotebook())
        let subscriptions = [
            left.subscribe { if (1...2).contains($0.count) { right.trigger(Note("\($0.count)")) } },
            right.subscribe { if !$0.isEmpty { left.trigger(Note("\($0.count)")) } },
        ]
        withExtendedLifetime(subscriptions) { left.trigger(Note("0")) }
        #expect(left.state == ["0", "1", "2"])
        #expect(right.state == ["1", "2"])
    }

    private var echo: Pipeline<Notes> {
        .on(action: Note.self) { note, context in
            if note.text == "a" { context.trigger(Note("echo")) }
        }
    }
}
