import Sluice
import SluiceOTLP
import SluicePlugins
import Testing

/// Plants a password and a name in a message, an error and an id, and searches every request for them.
@MainActor struct PlantedPasswordTests {
    /// Its description gives the secret away, as a careless one would.
    private struct Login: EventProtocol, Error, Hashable, CustomStringConvertible {
        var name = "lovelace"
        @Secret var password = "hunter2"

        var description: String { "\(name):\(password)" }
    }

    private struct Session: Identifiable {
        let id = Login()
    }

    @Test(arguments: [Payloads.hidden, .shown])
    func `No request has the secret, and none has a value unless payloads are shown`(payloads: Payloads)
        async throws
    {
        let collector = MockCollector()
        let exporter = try collector.exporter(["OTEL_METRICS_EXPORTER": "otlp"])
        let sessions = Scope(each: \[Session].self)
        let pipeline = Pipeline<[Session]> {
            exporter.middleware(payloads: payloads)
            Pipeline.on(action: SideEffectError.self) { _, _ in }
            Pipeline(sessions) {
                Pipeline<Session>.on(event: Login.self) { login, context in
                    context.run(.run { _ in throw login })
                }
            }
        }
        let store = Store(initialState: [Session()], reducer: .empty, middleware: pipeline)
        await store.child(sessions, id: Login())?.dispatchAndWait(Login())
        await exporter.flushPatiently()

        let sent = collector.bodies.map(\.text).joined()
        for part in ["resourceMetrics", "sluice.instance", "error.type", "SideEffectError"] {
            #expect(sent.contains(part))
        }
        #expect(sent.contains("lovelace") == (payloads == .shown))
        #expect(!sent.contains("hunter2"))
    }
}
