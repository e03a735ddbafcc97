import Foundation
import Sluice
import SluiceOTLP
import SluicePlugins
import Testing

private struct Add: ActionProtocol {}

@MainActor struct MiddlewareTests {
    private func makeStore(_ exporter: OTLPExporter) -> Store<Int> {
        let reducer = Reducer<Int> { (state, _: Add) in state += 1 }
        return Store(initialState: 0, reducer: reducer, middleware: exporter.middleware())
    }

    private func metric(_ name: String, in body: JSON?) -> JSON? {
        let scope = body?["resourceMetrics"]?.array?.first?["scopeMetrics"]?.array?.first
        return scope?["metrics"]?.array?.first { $0["name"] == .string(name) }
    }

    @Test func `Counters are cumulative sums from one start time`() async throws {
        let collector = MockCollector()
        let exporter = try collector.exporter([
            "OTEL_TRACES_EXPORTER": "none", "OTEL_METRICS_EXPORTER": "otlp",
        ])
        let store = makeStore(exporter)
        for _ in 1...2 {
            store.trigger(Add())
            await exporter.flushPatiently()
        }
        let sums = collector.bodies.compactMap { metric("sluice.messages.handled", in: $0)?["sum"] }
        let points = sums.compactMap { $0["dataPoints"]?.array?.first }
        #expect(points.map { $0["asInt"]?.string } == ["1", "2"])
        #expect(Set(points.compactMap { $0["startTimeUnixNano"]?.string }).count == 1)
        #expect(sums.first?["aggregationTemporality"] == JSON(2))
        #expect(sums.first?["isMonotonic"]?.bool == true)
    }

    @Test func `A histogram has one more count than bounds`() async throws {
        let collector = MockCollector()
        let exporter = try collector.exporter([
            "OTEL_TRACES_EXPORTER": "none", "OTEL_METRICS_EXPORTER": "otlp",
        ])
        makeStore(exporter).trigger([Add(), Add()])
        await exporter.flushPatiently()
        let depth = metric("sluice.queue.depth", in: collector.bodies.first)
        let point = try #require(depth?["histogram"]?["dataPoints"]?.array?.first)
        #expect(point["explicitBounds"]?.text == "[0.0,1.0,2.0,5.0,10.0,100.0,1000.0,10000.0]")
        #expect(point["bucketCounts"]?.text == #"["1","1","0","0","0","0","0","0","0"]"#)
        #expect(point["count"]?.string == "2")
    }

    @Test func `The sampler in the environment decides what is traced`() async throws {
        let collector = MockCollector()
        let exporter = try collector.exporter(["OTEL_TRACES_SAMPLER": "always_off"])
        makeStore(exporter).trigger(Add())
        await exporter.flushPatiently()
        #expect(collector.requests.isEmpty)
    }

    @Test func `A store goes on while the collector hangs`() async throws {
        let collector = MockCollector(.held)
        let exporter = try collector.exporter(["OTEL_BSP_MAX_QUEUE_SIZE": "1"])
        let store = makeStore(exporter)
        store.trigger(Add())
        await collector.nextArrival()
        for _ in 1...100 { store.trigger(Add()) }
        #expect(store.state == 101)
        #expect(exporter.statistics.droppedSpans == 99)
        collector.release()
    }
}
