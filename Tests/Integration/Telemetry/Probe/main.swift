// A small store whose telemetry the checks beside this folder read. It exports to the URL in its argument,
// and prints its metrics as Prometheus text, with its other findings as comments.

import Sluice
import SluiceOTLP
import SluicePlugins

enum ShopEvent: EventProtocol {
    case look
    case signIn(password: String)
    case pay(password: String)
}

enum ShopAction: ActionProtocol {
    case signedIn(traceparent: String)
}

struct Declined: Error {
    let password: String
}

precondition(CommandLine.arguments.count == 2, "Usage: telemetry-probe URL")
let exporter = try OTLPExporter(OTLPConfiguration(endpoint: CommandLine.arguments[1]))

let store = Store(
    initialState: "none",
    reducer: Reducer<String> { (state, action: ShopAction) in
        if case .signedIn(let traceparent) = action { state = traceparent }
    },
    middleware: Pipeline<String> {
        exporter.middleware(timesReducers: true)
        Pipeline.on(action: SideEffectError.self) { _, _ in }
        Pipeline.on(event: ShopEvent.self) { event, context in
            switch event {
            case .look:
                break
            case .signIn:
                context.run(
                    .run {
                        await $0(ShopAction.signedIn(traceparent: Traceparent.current?.description ?? ""))
                    })
            case .pay(let password):
                context.run(.run { _ in throw Declined(password: password) })
            }
        }
    })

for event in [ShopEvent.look, .signIn(password: "hunter2"), .pay(password: "hunter2")] {
    await store.dispatchAndWait(event)
}
print("# traceparent", store.state)
print("# flushed", await exporter.flush(timeout: .seconds(30)))
print(exporter.metrics.snapshot.prometheusText, terminator: "")
