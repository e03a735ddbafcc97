/// A stream whose messages pass through the window of its id. It lasts until the message that it holds has gone out.
final class ThrottleJob: KeyedJob {
    private let length: Duration
    private let edges: ThrottleEdges
    /// True beneath a throttle with the same id. If both acted, this one would shut the window on that one every time.
    private let isRedundant: Bool
    private var held: (message: EffectMessage, source: Job, window: ThrottleWindow)?
    private var afterHolding: [() -> Void] = []
    private var timer: Job?
    private var hasStreamFinished = false

    init(
        _ stream: ActionStream, _ id: EffectID, _ length: Duration, _ edges: ThrottleEdges, run: Run,
        parent: Job?
    ) {
        self.length = length
        self.edges = edges
        isRedundant = parent?.lineage.contains { ($0 as? ThrottleJob)?.id == id } ?? false
        super.init(stream, id, .always, run: run, parent: parent)
    }

    private var now: StoreClock.Instant { engine.clock.now }

    override var repeatsAnAncestor: Bool { isRedundant && super.repeatsAnAncestor }

    override func holds(_ message: EffectMessage, from source: Job) -> Bool {
        if !isRedundant { throttle(message, from: source) }
        return !isRedundant
    }

    private func throttle(_ message: EffectMessage, from source: Job) {
        let now = now
        let window = run.instance.effectTable.windows.window(for: id, now: now)
        let holder = window.holder
        if now >= window.end {
            window.end = now.advanced(by: length)
            // A message still held past the end is overdue: the newer one goes out in its place.
            if edges != .trailing || holder != nil {
                forward(message, from: source)
                holder?.releaseMessage()
                return
            }
        }
        guard edges != .leading else { return }
        hold(message, from: source, in: window)
        // Last, because the old holder's end can make its stream go on and send again.
        if holder !== self { holder?.releaseMessage() }
    }

    override func holdsUntilDelivery(_ work: @escaping () -> Void) -> Bool {
        if held != nil { afterHolding.append(work) }
        return held != nil
    }

    private func hold(_ message: EffectMessage, from source: Job, in window: ThrottleWindow) {
        held = (message, source, window)
        window.holder = self
        guard timer == nil else { return }
        let timer = Job.make(.sleep(until: window.end), run: run, parent: self)
        self.timer = timer
        timer.begin()
    }

    override func child(_ child: Job, endedWith outcome: EffectOutcome) {
        if child === inner {
            guard case .finished = outcome, held != nil else { return end(outcome) }
            hasStreamFinished = true
        } else if child === timer {
            if let held, case .finished = outcome {
                held.window.end = now.advanced(by: length)
                forward(held.message, from: held.source)
            }
            releaseMessage()
        }
    }

    /// Forgets the held message, and ends if that was all it was waiting for.
    private func releaseMessage() {
        if let window = held.take()?.window, window.holder === self { window.holder = nil }
        timer.take()?.cancelIfRunning()
        for work in exchange(&afterHolding, with: []) { afterDelivery(work) }
        if hasStreamFinished { end(.finished) }
    }

    override func stop() {
        releaseMessage()
        run.instance.existingEffects?.windows.removeWhenPast(id)
        super.stop()
    }
}
