import SluicePlugins

/// Counts what became of the telemetry, and tells the user when something goes wrong.
final class Ledger: Sendable {
    let statistics = Locked(OTLPExporter.Statistics())
    private let lastProblems = Locked<[String: String]>([:])
    private let onError: @Sendable (OTLPError) -> Void

    init(onError: @escaping @Sendable (OTLPError) -> Void) {
        self.onError = onError
    }

    /// Reports a problem unless it was the last one on this topic, so that an outage does not flood the log.
    /// `nil` says that all is well again.
    func note(_ problem: String?, about topic: String) {
        let previous = lastProblems.withLock { exchange(&$0[topic], with: problem) }
        if let problem, problem != previous { onError(OTLPError("\(topic): \(problem).")) }
    }

    /// Delivers a request, and returns how many of its `count` items were lost.
    func deliver(_ body: JSON, of count: Int, named name: String, by courier: inout Courier) async -> Int {
        let topic = "Sending \(name) to \(courier.destination)"
        switch await courier.deliver(body, onRetry: { note($0, about: topic) }) {
        case .accepted(let rejected, let warning):
            note(warning, about: topic)
            return min(rejected, count)
        case .refused(let reason), .unavailable(let reason, _):
            note(reason, about: topic)
            return count
        }
    }
}
