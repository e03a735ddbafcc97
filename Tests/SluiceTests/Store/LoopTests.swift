import Sluice
import Testing

@MainActor struct LoopTests {
    struct Serve: EventProtocol {}
    struct Ping: EventProtocol {}
    struct Pong: ActionProtocol {}

    /// Counts the pongs.
    private static func makeTable(@PipelineBuilder<Int> _ middleware: () -> Pipeline<Int>) -> Store<Int> {
        Store(initialState: 0, reducer: Reducer { (count, _: Pong) in count += 1 }, middleware: middleware())
    }

    @Test func `A synchronous chain, with what subscribers send in it, stops at depth 1,000`() throws {
        let store = Self.makeTable {
            Pipeline.on(event: Serve.self) { $1.dispatch(Ping()) }
            Pipeline.on(event: Ping.self) { $1.trigger(Pong()) }
        }
        let issues = store.collectIssues()
        let subscription = store.subscribe { if $0 > 0 { store.dispatch(Ping()) } }
        store.dispatch(Serve())
        subscription.cancel()

        // One serve, 500 pings and 499 pongs.
        #expect(store.state == 499)
        #expect(issues.entries.map(\.kind) == [.runawayChain])
        let text = try #require(issues.entries.first).description
        #expect(text.contains("a depth of 1000"))
        #expect(text.contains("LoopTests.Ping") && text.contains("LoopTests.Pong"))
        #expect(!text.contains("Serve"))
    }

    @Test func `A chain that fans out stops at 1,000,000 messages`() async {
        // On an actor of its own, so that it does not hold up the tests on the main actor.
        actor Table {
            func play() -> (pongs: Int, reports: [String]) {
                let store = Store(
                    initialState: 0, reducer: Reducer { (count, _: Pong) in count += 1 },
                    middleware: .on(action: Pong.self) { _, context in
                        for _ in 0..<1_000 { context.trigger(Pong()) }
                    }, on: self)
                let issues = store.collectIssues()
                store.trigger(Pong())
                return (store.state, issues.entries.map(\.description))
            }
        }
        let (pongs, reports) = await Table().play()
        #expect(pongs == 1_001)
        #expect(reports.map { $0.contains("1000000 messages") && $0.contains("LoopTests.Pong") } == [true])
    }

    @Test(arguments: [ChainLimits(depth: 5), ChainLimits(messages: 4)])
    func `Both limits are adjustable, and a chain that just fits is left alone`(limits: ChainLimits) {
        var goal = 5
        let store = Self.makeTable {
            Pipeline.after(action: Pong.self) { if $1.state < goal { $1.trigger(Pong()) } }
        }
        let issues = store.collectIssues()
        store.chainLimits = limits
        store.trigger(Pong())
        #expect(issues.entries.isEmpty)
        goal = 11
        store.trigger(Pong())
        #expect(store.state == 10)
        #expect(issues.entries.count == 1)
    }

    @Test func `Only that chain is dropped, and the store keeps working`() {
        let store = makeNotebook {
            Pipeline.on(action: Pong.self) { _, context in
                context.dispatch(Tap("of the loop"))
                context.trigger(Pong())
            }
            Pipeline.on(action: Note.self) { if $0.text == "bystander" { $1.dispatch(Tap("its event")) } }
            Pipeline.notingTaps
        }
        let issues = store.collectIssues()
        store.trigger([Pong(), Note("bystander")])
        store.dispatch(Tap("later"))
        #expect(store.state == ["bystander", "its event", "later"])
        #expect(issues.entries.count == 1)
    }

    @Test func `A loop through immediate effects or a detached context is stopped too`() {
        let store = Self.makeTable { Pipeline.on(action: Pong.self) { $1.detached().run(.just(Pong())) } }
        let issues = store.collectIssues()
        store.trigger(Pong())
        #expect(store.state == 1_000)
        #expect(issues.entries.count == 1)
    }

    @Test func `Many separate messages, and a long asynchronous chain, are no loop`() async {
        let store = Self.makeTable {
            Pipeline.on(event: Ping.self) { _, context in
                guard context.state < 100 else { return }
                context.trigger(Pong())
                context.run(.run { await $0.dispatch(Ping()) })
            }
        }
        let issues = store.collectIssues()
        store.chainLimits = ChainLimits(depth: 5, messages: 5)
        store.trigger(Array(repeating: Pong(), count: 50))
        await store.dispatchAndWait(Ping())
        #expect(store.state == 100)
        #expect(issues.entries.isEmpty)
    }

    @Test func `What onIssue sends about a stopped chain is handled`() {
        let store = makeNotebook { Pipeline.on(action: Pong.self) { $1.trigger(Pong()) } }
        store.onIssue = { [context = MiddlewareContext(store)] _ in context.trigger(Note("alert")) }
        store.trigger(Pong())
        #expect(store.state == ["alert"])
    }

    @Test func `A monitor that answers each dropped message does not bring the store down`() async {
        struct Mourner: MonitoringMiddleware {
            func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<Int>) {
                context.dispatch(Ping())
            }
        }
        await #expect(processExitsWith: .success) {
            await MainActor.run {
                let store = LoopTests.makeTable {
                    Mourner() <> Pipeline.on(action: Pong.self) { $1.trigger(Pong()) }
                }
                store.trigger(Pong())
                precondition(store.state == 1_000)
            }
        }
    }
}
