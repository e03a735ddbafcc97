/// Tells the user of the problems on one topic. One that lasts is told once, so that an outage does not flood the log.
struct ProblemLog {
    let topic: String
    let onError: @Sendable (OTLPError) -> Void
    var lastProblem: String?

    /// Pass `nil` when the problem has cleared.
    mutating func report(_ problem: String?) {
        if let problem, problem != lastProblem { onError(OTLPError("\(topic): \(problem).")) }
        lastProblem = problem
    }
}
