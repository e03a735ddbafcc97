import SluicePlugins

struct MetricsExport: SignalExport {
    let metrics: StoreMetrics
    let resource: [String: String]
    let ledger: Ledger
    var courier: Courier

    mutating func export() async {
        let request = MetricsRequest(
            snapshot: metrics.snapshot, start: metrics.startTime, time: .since1970, resource: resource)
        let lost = await ledger.deliver(request.json, of: 1, named: "metrics", by: &courier)
        ledger.statistics.withLock { $0.failedMetricExports += lost }
    }
}
