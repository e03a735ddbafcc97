/// How often a stream is tried again, and how long it waits in between.
struct Retries: Sendable {
    let times: Int
    let firstWait: Duration
    let multiplier: Double
    let longestWait: Duration
    let jitter: Double
    let resetAfter: Duration?
    let shouldRetry: @Sendable (any Error) -> Bool

    func wait(after failures: Int, using random: inout SplitMix) -> Duration {
        guard firstWait > .zero else { return .zero }
        // Worked out as a factor and capped before it is applied: a Duration traps where a Double becomes infinite.
        let cap = longestWait / firstWait
        var (factor, steps) = (1.0, failures - 1)
        while steps > 0 && factor < cap && multiplier > 1 {
            (factor, steps) = (factor * multiplier, steps - 1)
        }
        let wait = factor < cap ? firstWait * factor : longestWait
        return jitter > 0 ? wait * (1 - Double.random(in: 0...min(jitter, 1), using: &random)) : wait
    }
}
