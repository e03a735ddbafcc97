import Sluice
import SluiceTesting
import Testing

struct MockStoreTests {
    @Test func `Subscribers see the state that the test sets until they cancel`() {
        let store = MockStore(state: Search())
        var queries: [String] = []
        let subscription = store.subscribe(to: \.query) { queries.append($0) }
        store.state.query = "up"
        store.state.isLoading = true
        subscription.cancel()
        store.state.query = "down"
        #expect(queries == ["", "up"])
    }

    @Test func `Events are kept until they are checked`() {
        let store = MockStore(state: Search())
        store.dispatch(Tap())
        store.dispatch(Search.Event.didType("up"))
        store.expect(dispatched: [Tap(), Search.Event.didType("up")])
        #expect(store.events.isEmpty)
    }

    @Test func `Missing and extra events are shown in their places among the others`() {
        struct Key: EventProtocol { let digit: Int }
        let found = failures {
            let store = MockStore(state: 0)
            for digit in [0, 1, 8, 4, 9] { store.dispatch(Key(digit: digit)) }
            store.expect(dispatched: [1, 2, 3, 4, 5].map(Key.init))
        }
        let marks = found.text.split(separator: "\n").dropFirst().dropLast().map {
            $0.filter { "+-".contains($0) || $0.isNumber }
        }
        #expect(marks == ["+0", "1", "-2", "-3", "+8", "4", "-5", "+9"])
    }

    @Test func `Another event fails`() {
        let found = failures {
            let store = MockStore(state: 0)
            store.dispatch(Tap())
            store.expect(dispatched: [Search.Event.didType("up")])
        }
        let expected = """
            The events are not as expected (- expected, + actual):
                - Search.Event.didType("up")
                + Tap
            Correct the list, or what dispatches them.
            """
        #expect(found.text == expected)
    }
}
