import Foundation
import Sluice
import SluicePlugins

@MainActor func plugins(_ report: Report) async {
    let metrics = StoreMetrics()
    await report.overhead(
        "Metrics, on one action", directActions(through: Pipeline { MetricsMiddleware(to: metrics) }),
        over: directActions(),
        atMost: 300, allocations: 0)
    let silent = LogSink { _ in verify(1, is: 0) }
    let loggers: KeyValuePairs<String, LoggerMiddleware<Int>> = [
        "level": LoggerMiddleware(level: .error, to: silent),
        "a closure": LoggerMiddleware(to: silent) { _ in false },
    ]
    for (filter, logger) in loggers {
        await report.overhead(
            "A logger that filters it out by \(filter)", directActions(through: Pipeline { logger }),
            over: directActions(),
            atMost: 100, allocations: 0)
    }

    let store = Store(
        initialState: 0, reducer: counter,
        middleware: MetricsMiddleware(to: metrics) <> LoggerMiddleware(level: .error, to: silent))
    func send(_ count: Int) { for _ in 0..<count { store.trigger(Count.add(1)) } }
    send(1_000)
    report.bytes(
        "Kept by both after 10 million actions", await bytesKept { send(10_000_000) }, atMost: allocatorSlack)
    verify(store.state, is: 10_001_000)
}
