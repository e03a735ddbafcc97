import Foundation
import Sluice
import Testing

@MainActor struct OneOffTests {
    private struct Screen: Codable, Equatable {
        var alert = OneOff<String>()
        var count = 0
    }

    private let store = Store(initialState: Screen(), reducer: Rewrite<Screen>.reducer)

    /// What a view that subscribes now is shown during `script`.
    private func shown(during script: () -> Void) -> [String] {
        var shown: [String] = []
        let subscription = store.subscribe(toEach: \.alert) { shown.append($0) }
        script()
        subscription.cancel()
        return shown
    }

    @Test
    func
        `A one-off output reaches the view once each time it happens, even twice in a row with equal values`()
    {
        let alerts = shown {
            store.rewrite { $0.alert.emit("saved") }
            store.rewrite { $0.alert.emit("saved") }
            store.rewrite { $0.count += 1 }
        }
        #expect(alerts == ["saved", "saved"])
    }

    @Test func `Several from one action arrive in order`() {
        let alerts = shown { store.rewrite { for text in ["a", "a", "b"] { $0.alert.emit(text) } } }
        #expect(alerts == ["a", "a", "b"])
    }

    @Test func `None arrives from before the view subscribed`() {
        store.rewrite { $0.alert.emit("early") }
        #expect(shown { store.rewrite { $0.alert.emit("late") } } == ["late"])
    }

    @Test func `An observing view is invalidated by an equal value`() {
        store.rewrite { $0.alert.emit("saved") }
        let view = FakeView { _ = store.alert }
        store.rewrite { $0.alert.emit("saved") }
        #expect(view.isInvalid)
    }

    @Test func `One emitted as the state is reset still arrives`() {
        store.rewrite { $0.alert.emit("welcome") }
        let alerts = shown {
            store.rewrite { screen in
                screen = Screen()
                screen.alert.emit("signed out")
            }
        }
        #expect(alerts == ["signed out"])
    }

    @Test func `Loading, undoing or redoing a state repeats none`() throws {
        store.rewrite { $0.alert.emit("old") }
        let earlier = store.state
        let saved = try JSONDecoder().decode(Screen.self, from: JSONEncoder().encode(earlier))
        let alerts = shown {
            for state in [Screen(), earlier, Screen(), saved] { store.rewrite { $0 = state } }
        }
        #expect(alerts == [])
    }

    @Test func `One emitted by an instance's last action still arrives`() throws {
        let scope = Scope(optional: \Screen?.self)
        let closing = Reducer(from: scope) { (screen, _: Rewrite<Screen>, _) in screen = nil }
        let store = Store(initialState: Screen(), reducer: Rewrite<Screen>.reducer.lift(scope) <> closing)
        var alerts: [String] = []
        let subscription = try #require(store.child(scope)).subscribe(toEach: \.alert) { alerts.append($0) }
        MiddlewareContext(store).child(scope)?.trigger(Rewrite<Screen> { $0.alert.emit("bye") })
        subscription.cancel()
        #expect(alerts == ["bye"])
    }
}
