/// The effects of one instance, and what their ids stand for.
final class EffectTable {
    @exclusivity(unchecked) private var running: [Run] = []
    var lanes: [EffectID: Lane] = [:]
    private var windows: [EffectID: ThrottleWindow] = [:]
    @exclusivity(unchecked) private var nextSweep: StoreClock.Instant?

    /// The runs under way, oldest first.
    var runs: [Run] { running.sorted { $0.id < $1.id } }

    func add(_ run: Run) {
        run.slot = running.count
        running.append(run)
    }

    func remove(_ run: Run) {
        guard let slot = run.slot.take(), let last = running.popLast() else { return }
        if last !== run {
            running[slot] = last
            last.slot = slot
        }
        if running.isEmpty && running.capacity > 64 { running = [] }
    }

    func lane(for id: EffectID) -> Lane {
        if let lane = lanes[id] { return lane }
        let lane = Lane()
        lanes[id] = lane
        return lane
    }

    func removeLane(_ lane: Lane, for id: EffectID) {
        if lanes[id] === lane { lanes[id] = nil }
        if lanes.isEmpty && lanes.capacity > 64 { lanes = [:] }
    }

    func window(for id: EffectID, length: Duration, now: StoreClock.Instant) -> ThrottleWindow {
        if let window = windows[id] { return window }
        let window = ThrottleWindow(end: now)
        windows[id] = window
        if nextSweep == nil { nextSweep = now.advanced(by: length) }
        return window
    }

    /// A window outlives the run that opened it, and has no task to end it, so later runs sweep up those that are past.
    @inline(__always) func forgetPastWindows(on clock: StoreClock) {
        guard let nextSweep else { return }
        let now = clock.now
        guard now >= nextSweep else { return }
        windows = windows.filter { $0.value.end > now || $0.value.holder != nil }
        self.nextSweep = windows.values.map(\.end).max()
    }
}
