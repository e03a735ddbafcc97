import Foundation
import Sluice
import SluicePlugins
import Testing

@MainActor final class TracingTests {
    private var spans: [TraceSpan] = []
    private let watch = Shop.Watch()

    private func tracing(sampling: Double = 1, payloads: Payloads = .hidden) -> TracingMiddleware<Shop.State>
    {
        TracingMiddleware(sampling: sampling, payloads: payloads) { [weak self] in self?.spans.append($0) }
    }

    /// Each span's name after those of its ancestors.
    private var paths: Set<String> { Set(spans.map(path)) }
    private var traceCount: Int { Set(spans.map(\.context.traceID)).count }

    private func path(to span: TraceSpan) -> String {
        guard let parent = span.parent else { return span.name }
        return (spans.first { $0.context == parent }.map(path) ?? "missing") + " > " + span.name
    }

    private func span(_ name: String) throws -> TraceSpan {
        try #require(spans.first { $0.name == name })
    }

    @Test func `An event is one trace, with its actions and effects below it`() async {
        let store = Shop.store(tracing())
        await store.dispatchAndWait(Shop.Event.run(.run { await $0(Shop.Action.add(1)) }))
        store.dispatch(Shop.Event.trigger([.add(1)]))
        let expected: Set = [
            "Shop.Event.run",
            "Shop.Event.run > effect Shop.Event.run",
            "Shop.Event.run > effect Shop.Event.run > Shop.Action.add",
            "Shop.Event.trigger",
            "Shop.Event.trigger > Shop.Action.add",
        ]
        #expect(paths == expected)
        #expect(traceCount == 2)
    }

    @Test func `An event that middleware sends stays in the trace of the tap`() {
        Shop.store(tracing()).dispatch(Shop.Event.forward(.look))
        #expect(paths == ["Shop.Event.forward", "Shop.Event.forward > Shop.Event.look"])
        #expect(traceCount == 1)
    }

    @Test func `Each message of a detached effect begins a trace`() {
        Shop.store(tracing()).dispatch(Shop.Event.runDetached(.just(Shop.Action.add(1), Shop.Action.add(2))))
        #expect(paths == ["Shop.Event.runDetached", "effect", "Shop.Action.add"])
        #expect(traceCount == 4)
    }

    @Test func `Spans are timed by the store's clock and dated by the time of day`() throws {
        Shop.store(tracing(), watch: watch).dispatch(Shop.Event.trigger([.work(.seconds(2)), .add(1)]))
        let work = try span("Shop.Action.work")
        #expect(work.duration == .seconds(2))
        #expect(try span("Shop.Action.add").start == work.start + .seconds(2))
        let age = Date().timeIntervalSince1970 - Double(work.start.components.seconds)
        #expect(abs(age) < 600)
    }

    @Test func `The first span says where the event was sent`() throws {
        Shop.store(tracing()).dispatch(Shop.Event.look, from: CallSite(fileID: "App/View.swift", line: 12))
        let expected: [String: TraceSpan.Value] = [
            "sluice.kind": .string("event"), "sluice.outcome": .string("handled"),
            "code.file.path": .string("App/View.swift"), "code.line.number": .integer(12),
        ]
        #expect(try span("Shop.Event.look").attributes == expected)
    }

    @Test func `Every body of an effect reads the traceparent of its span`() async throws {
        let seen = Locked<[Traceparent?]>([])
        let note: @Sendable () -> Void = { seen.withLock { $0.append(.current) } }
        let sequence = ActionStream.from(
            AsyncStream<Int> {
                note()
                return nil
            }
        ) { Shop.Action.add($0) }
        let stream = ActionStream.concat(
            .run { _ in note() }, .run { _ in await Task { note() }.value }, sequence)
        let store = Shop.store(tracing())
        await store.dispatchAndWait(Shop.Event.run(stream))
        let context = try span("effect Shop.Event.run").context
        #expect(seen.withLock { $0 } == [context, context, context])
        #expect(Traceparent.current == nil)
    }

    @Test func `An effect of a trace that is not sampled still has a traceparent, which says so`() async {
        let seen = Locked<Traceparent?>(nil)
        let store = Shop.store(tracing(sampling: 0))
        await store.dispatchAndWait(Shop.Event.run(.run { _ in seen.withLock { $0 = .current } }))
        #expect(seen.withLock { $0 }?.isSampled == false)
        #expect(spans.isEmpty)
    }

    @Test func `Sampling keeps its share of traces, each one whole`() {
        let store = Shop.store(tracing(sampling: 0.25))
        for _ in 1...2_000 { store.dispatch(Shop.Event.run(.just(Shop.Action.add(1)))) }
        // More than seven standard deviations either way.
        #expect((350...650).contains(traceCount))
        #expect(Dictionary(grouping: spans, by: \.context.traceID).values.allSatisfy { $0.count == 3 })
    }

    @Test(arguments: [10, -1, Double.nan])
    func `A share that is not from 0 to 1 is reported`(sampling: Double) {
        let store = Shop.store(Pipeline.empty)
        var issues: [String] = []
        store.onIssue = { issues.append($0.description) }
        tracing(sampling: sampling).start(context: MiddlewareContext(store))
        #expect(issues.first?.contains("must be from 0 to 1") == true)
    }

    @Test func `One pipeline in two stores gives different ids`() {
        let middleware = tracing()
        for _ in 1...2 { Shop.store(middleware).dispatch(Shop.Event.look) }
        #expect(traceCount == 2)
        #expect(Set(spans.map(\.context.spanID)).count == 2)
    }

    @Test func `A failure is an error, and a cancellation is not`() async throws {
        let store = Shop.store(tracing())
        await store.dispatchAndWait(Shop.Event.signIn(user: "ann", password: Secret("")))
        store.run(.untilCancelled).cancel()
        #expect(try span("effect Shop.Event.signIn").error == "Shop.Failure.declined")
        #expect(try span("effect").error == nil)
        #expect(try span("effect").attributes["sluice.outcome"] == .string("cancelled"))
    }

    @Test func `A dropped action has a span that says why`() throws {
        let cancelling = Pipeline<Shop.State>.on(event: Shop.Event.self) { _, context in
            context.run(.merge(.just(Shop.Action.add(1)), .untilCancelled)).cancel()
        }
        Shop.store(cancelling <> tracing()).dispatch(Shop.Event.look)
        #expect(paths.contains("Shop.Event.look > effect Shop.Event.look > Shop.Action.add"))
        #expect(try span("Shop.Action.add").attributes["sluice.drop_reason"] == .string("effectCancelled"))
    }

    @Test(arguments: [Payloads.hidden, .shown])
    func `Values and ids appear only on request, and a secret never does`(payloads: Payloads) async throws {
        let store = Shop.store(tracing(payloads: payloads) <> Pipeline(Shop.rows) { Pipeline.empty })
        let row = try #require(store.child(Shop.rows, id: "ann@example.com"))
        await row.dispatchAndWait(Shop.Event.signIn(user: "annabel", password: Secret("hunter2")))
        let everything = String(reflecting: spans)
        #expect(spans.count == 3)
        #expect(everything.contains("annabel") == (payloads == .shown))
        #expect(everything.contains("ann@example.com") == (payloads == .shown))
        #expect(!everything.contains("hunter2"))
    }
}
