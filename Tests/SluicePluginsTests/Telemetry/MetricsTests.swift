import Sluice
import SluicePlugins
import Testing

@MainActor struct MetricsTests {
    private let metrics = StoreMetrics()
    private let watch = Shop.Watch()

    private func makeStore() -> Store<Shop.State> {
        Shop.store(MetricsMiddleware(to: metrics, timesReducers: true), watch: watch)
    }

    @Test func `Messages are counted by type`() {
        let store = makeStore()
        store.dispatch(Shop.Event.trigger([.add(1), .add(2)]))
        store.trigger(Shop.Action.add(3))
        #expect(metrics.snapshot.events.mapValues(\.handled) == ["Shop.Event": 1])
        #expect(metrics.snapshot.actions.mapValues(\.handled) == ["Shop.Action": 3])
    }

    @Test func `A message's time includes subscribers, and its time reducing does not`() throws {
        let store = makeStore()
        let subscription = store.subscribe { _ in watch.advance(by: .seconds(2)) }
        store.trigger(Shop.Action.work(.milliseconds(250)))
        subscription.cancel()
        let action = try #require(metrics.snapshot.actions["Shop.Action"])
        #expect(action.duration.sum == 2.25)
        #expect(action.reducing.sum == 0.25)
    }

    @Test func `Reducers are timed only on request`() {
        Shop.store(MetricsMiddleware(to: metrics)).trigger(Shop.Action.add(1))
        #expect(metrics.snapshot.actions["Shop.Action"]?.reducing.count == 0)
        #expect(!metrics.snapshot.prometheusText.contains("sluice_reduce"))
    }

    @Test func `An action is counted as it was sent, whatever middleware makes of it`() throws {
        struct Twice: ActionMiddleware {
            func handle(action: Shop.Action, context: MiddlewareContext<Shop.State>, next: NextAction) {
                guard case .work = action else { return }
                next(action)
                next(action)
            }
        }
        let store = Shop.store(Twice() <> MetricsMiddleware(to: metrics, timesReducers: true), watch: watch)
        store.trigger([Shop.Action.work(.seconds(1)), Shop.Action.add(1)])
        let action = try #require(metrics.snapshot.actions["Shop.Action"])
        #expect(action.handled == 2)
        #expect(action.reducing.count == 1)
        #expect(action.reducing.sum == 2)
    }

    @Test func `A value on a bound is in that bucket, and one above every bound is in the last`() throws {
        let store = makeStore()
        let times: [Duration] = [.microseconds(1), .nanoseconds(1_001), .milliseconds(16), .seconds(100)]
        store.trigger(times.map(Shop.Action.work))
        let histogram = try #require(metrics.snapshot.actions["Shop.Action"]?.duration)
        let filled = zip(histogram.bounds + [.infinity], histogram.counts).filter { $1 == 1 }.map(\.0)
        #expect(filled == [1e-6, 5e-6, 0.016, .infinity])
    }

    @Test func `The queue depth is how many others were waiting`() {
        makeStore().dispatch(Shop.Event.trigger([.add(1), .add(1), .add(1)]))
        #expect(metrics.snapshot.queueDepth.count == 4)
        #expect(metrics.snapshot.queueDepth.sum == 3)
    }

    @Test func `Effects are counted by outcome and timed`() async throws {
        let store = makeStore()
        await store.dispatchAndWait(Shop.Event.run(.run { [watch] _ in watch.advance(by: .seconds(3)) }))
        await store.dispatchAndWait(Shop.Event.signIn(user: "ann", password: Secret("")))
        for _ in 1...3 { store.dispatch(Shop.Event.run(.untilCancelled.latest(id: "one"))) }

        let effects = try #require(metrics.snapshot.effects["Shop.Event"])
        #expect([effects.finished, effects.failed, effects.cancelled, effects.running] == [1, 1, 2, 1])
        #expect(effects.duration.count == 4)
        #expect(effects.duration.sum == 3)
        withExtendedLifetime(store) {}
    }

    @Test func `An action that a cancel takes back is counted as dropped`() {
        let cancelling = Pipeline<Shop.State>.on(event: Shop.Event.self) { _, context in
            context.run(.merge(.just(Shop.Action.add(1)), .untilCancelled)).cancel()
        }
        Shop.store(cancelling <> MetricsMiddleware(to: metrics)).dispatch(Shop.Event.look)
        #expect(metrics.snapshot.actions["Shop.Action"]?.dropped == 1)
        #expect(metrics.snapshot.actions["Shop.Action"]?.handled == 0)
    }

    @Test func `A released store leaves no effect running`() async {
        var store: Store? = makeStore()
        let handle = store?.run(.untilCancelled)
        #expect(metrics.snapshot.effects["(none)"]?.running == 1)
        store = nil
        await handle?.wait()
        await Task { @MainActor in }.value
        #expect(metrics.snapshot.effects["(none)"]?.running == 0)
    }

    @Test func `Types beyond the limit are counted together, in every store`() {
        struct Numbered<Number>: EventProtocol {}
        let metrics = StoreMetrics(maxTypes: 1)
        let takeAll = Pipeline<Shop.State>.on(event: (any EventProtocol).self) { _, context in
            context.trigger(Shop.Action.add(1))
        }
        for event: any EventProtocol in [Shop.Event.look, Numbered<Int>(), Numbered<Bool>(), Shop.Event.look]
        {
            Shop.store(MetricsMiddleware(to: metrics) <> takeAll).dispatch(event)
        }
        #expect(metrics.snapshot.events.mapValues(\.handled) == ["Shop.Event": 2, "(other)": 2])
    }

    @Test func `One pipeline in two stores keeps their effects apart`() {
        let middleware = MetricsMiddleware<Shop.State>(to: metrics)
        let stores = [Shop.store(middleware), Shop.store(middleware)]
        for handle in stores.map({ $0.run(.untilCancelled) }) { handle.cancel() }
        #expect(metrics.snapshot.effects["(none)"]?.cancelled == 2)
        withExtendedLifetime(stores) {}
    }

    @Test func `In a scope it counts that scope's messages alone`() throws {
        let store = Shop.store(Pipeline(Shop.rows) { MetricsMiddleware(to: metrics) })
        store.dispatch(Shop.Event.look)
        try #require(store.child(Shop.rows, id: "ann@example.com")).dispatch(Shop.Event.look)
        #expect(metrics.snapshot.events["Shop.Event"]?.handled == 1)
    }

    @Test func `A thousand stores on their own actors share one sink while it is read`() async {
        actor Till {
            func sell(into metrics: StoreMetrics) {
                let store = Shop.store(MetricsMiddleware(to: metrics), on: self)
                for _ in 1...5 { store.dispatch(Shop.Event.trigger([.add(1), .add(2)])) }
            }
        }
        await withTaskGroup { [metrics] group in
            for number in 1...1_000 {
                group.addTask {
                    await Till().sell(into: metrics)
                    guard number.isMultiple(of: 50) else { return }
                    let snapshot = metrics.snapshot
                    let handled = [snapshot.events, snapshot.actions].flatMap(\.values).map(\.handled)
                    #expect(handled.reduce(0, +) == snapshot.queueDepth.count)
                }
            }
        }
        #expect(metrics.snapshot.events["Shop.Event"]?.handled == 5_000)
        #expect(metrics.snapshot.actions["Shop.Action"]?.handled == 10_000)
    }

    @Test func `Prometheus buckets are cumulative and end with +Inf`() {
        makeStore().trigger([Shop.Action.work(.milliseconds(250)), Shop.Action.work(.seconds(2))])
        let expected = """
            sluice_message_duration_seconds_bucket{kind="action",type="Shop.Action",le="0.05"} 0
            sluice_message_duration_seconds_bucket{kind="action",type="Shop.Action",le="0.25"} 1
            sluice_message_duration_seconds_bucket{kind="action",type="Shop.Action",le="1.0"} 1
            sluice_message_duration_seconds_bucket{kind="action",type="Shop.Action",le="+Inf"} 2
            sluice_message_duration_seconds_sum{kind="action",type="Shop.Action"} 2.25
            sluice_message_duration_seconds_count{kind="action",type="Shop.Action"} 2

            """
        let text = metrics.snapshot.prometheusText
        #expect(text.contains(expected))
        #expect(text.contains("# TYPE sluice_messages_handled_total counter\n"))
        #expect(text.hasSuffix("\n"))
    }

    @Test func `A quote in a type's name is escaped in Prometheus text`() {
        struct `Say "hi"`: EventProtocol {}
        let store = makeStore()
        store.onIssue = { _ in }
        store.dispatch(`Say "hi"`())
        #expect(metrics.snapshot.prometheusText.contains(#"\"hi\""#))
    }
}
