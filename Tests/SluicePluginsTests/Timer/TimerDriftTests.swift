import Sluice
import SluicePlugins
import Testing

/// Timers in a store whose reducer takes time.
@MainActor struct TimerDriftTests {
    struct Ticked: ActionProtocol { let tick: TimerTick }

    struct Arrival: Equatable {
        var number: Int
        var count = 1
        var milliseconds: Int
    }

    /// A watch that a deadline in the past does not turn back.
    struct ForwardClock: Clock {
        let watch = Shop.Watch()
        var now: StoreClock.Instant { watch.now }
        var minimumResolution: Duration { .zero }

        func sleep(until deadline: StoreClock.Instant, tolerance: Duration?) {
            watch.sleep(until: max(now, deadline), tolerance: tolerance)
        }
    }

    /// The first ticks of a one-second timer, where handling each tick takes `cost`.
    func arrivals(
        _ wanted: Int, _ missedTicks: TimerPlan.MissedTicks, cost: @escaping @Sendable (TimerTick) -> Duration
    ) async -> [Arrival] {
        let clock = ForwardClock()
        let reducer = Reducer<[Arrival]> { (arrivals, action: Ticked) in
            let (tick, time) = (action.tick, Int((clock.now.offset / .milliseconds(1)).rounded()))
            arrivals.append(Arrival(number: tick.number, count: tick.count, milliseconds: time))
            clock.watch.advance(by: cost(tick))
        }
        let plan = TimerPlan.every(.seconds(1), missedTicks: missedTicks, trigger: Ticked.init)
        let timer = TimerMiddleware<[Arrival]>(plan, while: { $0.count < wanted })
        let store = Store(initialState: [], reducer: reducer, middleware: timer, clock: clock)
        for await count in store.values(of: \.count) where count == wanted { break }
        return store.state
    }

    @Test func `Tick n is due at the start plus n intervals however long each takes`() async {
        let arrivals = await arrivals(1000, .merge) { _ in .milliseconds(300) }
        #expect(arrivals == (1...1000).map { Arrival(number: $0, milliseconds: $0 * 1000) })
    }

    @Test func `After a stall missed ticks are merged and the beat is kept`() async {
        let arrivals = await arrivals(3, .merge) { $0.number == 1 ? .milliseconds(3500) : .zero }
        let expected = [
            Arrival(number: 1, milliseconds: 1000), Arrival(number: 4, count: 3, milliseconds: 4500),
            Arrival(number: 5, milliseconds: 5000),
        ]
        #expect(arrivals == expected)
    }

    @Test func `After a stall missed ticks are all delivered on request`() async {
        let arrivals = await arrivals(5, .deliverAll) { $0.number == 1 ? .milliseconds(3500) : .zero }
        let times = [1000, 4500, 4500, 4500, 5000]
        #expect(arrivals == zip(1..., times).map { Arrival(number: $0, milliseconds: $1) })
    }
}
