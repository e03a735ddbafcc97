/// The time during which a throttle lets nothing more through.
final class ThrottleWindow {
    var end: StoreClock.Instant
    /// The job whose message is to go out when the window ends.
    weak var holder: ThrottleJob?
    fileprivate var isLeftOver = false

    init(end: StoreClock.Instant) { self.end = end }
}

/// The windows of one instance. A window outlives the run that opened it and has no timer, so later runs remove it.
struct ThrottleWindows: ~Copyable {
    private var windows: [EffectID: ThrottleWindow] = [:]
    private var leftOver = Queue<(id: EffectID, window: ThrottleWindow)>()

    mutating func window(for id: EffectID, now: StoreClock.Instant) -> ThrottleWindow {
        if let window = windows[id] { return window }
        let window = ThrottleWindow(end: now)
        windows[id] = window
        return window
    }

    /// Called when a throttle with this id ends.
    mutating func removeWhenPast(_ id: EffectID) {
        guard let window = windows[id], !exchange(&window.isLeftOver, with: true) else { return }
        leftOver.push((id, window))
    }

    /// Stops at the first window that is still open and moves it to the back, so that no run looks at them all.
    mutating func removePast(on clock: StoreClock) {
        if leftOver.isEmpty { return }
        let now = clock.now
        while !leftOver.isEmpty {
            let (id, window) = leftOver.removeFirst()
            if window.end > now { return leftOver.push((id, window)) }
            // A holder puts it back in the queue when it ends.
            window.isLeftOver = false
            if window.holder == nil { windows[id] = nil }
        }
        if windows.isEmpty { self = ThrottleWindows() }
    }
}
