/// The effects of one instance, and what their ids stand for.
final class EffectTable {
    @exclusivity(unchecked) private var running: [Run] = []
    var lanes: [EffectID: Lane] = [:]
    private var windows: [EffectID: ThrottleWindow] = [:]
    private var windowsAfterSweep = 8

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

    /// A window outlives the run that opened it, and has no task to end it, so ended ones are swept as others come.
    func window(for id: EffectID, now: StoreClock.Instant) -> ThrottleWindow {
        if let window = windows[id] { return window }
        if windows.count >= windowsAfterSweep * 2 {
            windows = windows.filter { $0.value.end > now || $0.value.holder != nil }
            windowsAfterSweep = max(windows.count, 8)
        }
        let window = ThrottleWindow(end: now)
        windows[id] = window
        return window
    }
}
