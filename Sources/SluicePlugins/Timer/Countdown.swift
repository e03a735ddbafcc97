import Sluice

/// The arithmetic of one timer. Every deadline is worked out from the start, so lateness never adds up.
struct Countdown {
    let plan: TimerPlan
    private var start: StoreClock.Instant
    private var pausedAt: StoreClock.Instant?
    private var ticksSent = 0

    init(_ plan: TimerPlan, from start: StoreClock.Instant) {
        self.plan = plan
        self.start = start
    }

    var deadline: StoreClock.Instant { start.advanced(by: plan.interval * (ticksSent + 1)) }

    mutating func pause(at now: StoreClock.Instant) {
        pausedAt = pausedAt ?? now
    }

    /// Returns whether it was paused.
    mutating func resume(at now: StoreClock.Instant) -> Bool {
        guard let pausedAt = pausedAt.take() else { return false }
        start = start.advanced(by: pausedAt.duration(to: now))
        return true
    }

    mutating func takeTick(at now: StoreClock.Instant) -> TimerTick {
        let due = Int(clamping: start.duration(to: now).attoseconds / plan.interval.attoseconds)
        // A clock may wake a sleeper a little early, when nothing is due yet.
        let number = plan.missedTicks == .merge ? max(due, ticksSent + 1) : ticksSent + 1
        defer { ticksSent = number }
        return TimerTick(number: number, count: number - ticksSent)
    }
}
