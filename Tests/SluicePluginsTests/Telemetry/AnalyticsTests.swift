import Sluice
import SluicePlugins
import Testing

private protocol Tracked {
    var trackingName: String { get }
}

private struct Shared: Tracked, EventProtocol {
    let trackingName = "share"
}

@MainActor final class AnalyticsTests {
    private var entries: [String] = []

    private func track(_ entry: String) { entries.append(entry) }

    @Test func `Chosen events are tracked with the state that the user acted on, and all are passed on`() {
        let analytics = AnalyticsMiddleware(to: track) { (event: Shop.Event, total: Int) in
            if case .trigger = event { "buy at \(total)" } else { nil }
        }
        let store = Shop.store(analytics.lift(\.total))
        for event in [Shop.Event.trigger([.add(5)]), .look, .forward(.trigger([.add(1)]))] {
            store.dispatch(event)
        }
        #expect(entries == ["buy at 0", "buy at 5"])
        #expect(store.state.total == 6)
    }

    @Test func `A protocol chooses a family of events`() {
        let store = Shop.store(
            AnalyticsMiddleware(to: track) { (event: any Tracked & EventProtocol, _) in
                event.trackingName
            })
        store.dispatch(Shared())
        store.dispatch(Shop.Event.look)
        #expect(entries == ["share"])
    }
}
