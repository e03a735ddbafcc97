import Sluice
import Testing

private struct Ping: EventProtocol {}
private struct Pong: ActionProtocol {}

private struct Answering: EventMiddleware {
    func handle(event: Ping, context: MiddlewareContext<Int>, next: NextEvent) { context.trigger(Pong()) }
}

@MainActor struct MisaddressedActionTests {
    @Test("An action that misses its scope is told where its reducer is")
    func scopeHint() {
        struct App { var count = 0 }
        let reducer = Reducer<Int> { (count, _: Pong) in count += 1 }.lift(Scope(\App.count))
        let store = Store(initialState: App(), reducer: reducer, middleware: Answering().lift(\App.count))
        var reports: [String] = []
        store.onIssue = { reports.append($0.description) }
        store.dispatch(Ping())
        #if DEBUG
        #expect(reports.count == 1)
        #expect(reports.first?.contains("only from an instance of the scope count:") == true)
        #else
        #expect(reports.isEmpty)
        #endif
    }
}
