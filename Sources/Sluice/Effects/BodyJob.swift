import Synchronization

/// The job of a `.run` body: the only kind that has a task.
final class BodyJob: Job, Recipient {
    /// A body that sends in a tight loop never leaves the actor, so it is made to after this many messages.
    private static let sendsBetweenYields = 1_024

    private let work: ActionStream.Work
    @exclusivity(unchecked) private var ticket: TaskRegistry.Ticket?
    @exclusivity(unchecked) private var sends = 0
    @exclusivity(unchecked) private var hasReturned = false
    private let madeInbox = Atomic(false)

    init(_ work: ActionStream.Work, run: Run, parent: Job?) {
        self.work = work
        super.init(run: run, parent: parent)
    }

    var engine: Engine { run.instance.engine }

    override func begin() {
        guard engine.isMonitored else { return startTask() }
        var monitors: [Monitor] = []
        run.instance.tellMonitors { monitors.append($0) }
        startTask(inside: monitors[...], record: run.record)
    }

    private func startTask(inside monitors: ArraySlice<Monitor>, record: EffectRecord) {
        monitors.first?.startTask(for: record) { startTask(inside: monitors.dropFirst(), record: record) }
        // A monitor that forgets to call `start`, or calls it twice, must not lose or double the effect.
        if ticket == nil && !isOver { startTask() }
    }

    private func startTask() {
        guard let actor = engine.isolation.actor else { return cancel() }
        ticket = engine.tasks.add(engine.isolation.start(self, on: actor))
        if ticket == nil { cancel() }
    }

    static func perform(_ bound: ActorBound<BodyJob>, on actor: isolated any Actor) async {
        let job = bound.value
        var failure: (any Error)?
        do {
            if job.isWanted { try await job.work.body(Send(job: bound, actor: actor)) }
        } catch {
            failure = error
        }
        // What the body posted before it returned is still its own, and comes before whatever follows it.
        if job.hasInbox { await job.engine.mailbox.flush() }
        job.didReturn(throwing: failure)
    }

    private var isWanted: Bool { !isOver && engine.isOpen }

    private func didReturn(throwing error: (any Error)?) {
        hasReturned = true
        let isCancelled = !engine.isOpen || error is CancellationError
        engine.round { end(isCancelled ? .cancelled : error.map(EffectOutcome.failed) ?? .finished) }
    }

    override func stop() {
        guard let ticket = ticket.take(), let task = engine.tasks.remove(ticket) else { return }
        if !hasReturned { task.cancel() }
    }

    var hasInbox: Bool { madeInbox.load(ordering: .acquiring) }

    /// Safe from any thread.
    func makeInbox() -> StoreInbox {
        madeInbox.store(true, ordering: .releasing)
        return StoreInbox(mailbox: engine.mailbox, recipient: self)
    }

    func isDueToYield() -> Bool {
        sends &+= 1
        return sends.isMultiple(of: Self.sendsBetweenYields)
    }

    // A message from an effect has the site of its run, wherever in the body it was sent.

    func receive(action: any ActionProtocol, from _: CallSite) {
        guard isWanted else { return }
        guard parent == nil else { return forward(.action(action)) }
        engine.send(action, from: run.instance, parent: run.cause, site: run.site, job: self)
    }

    func receive(event: any EventProtocol, from _: CallSite) {
        if isWanted { forward(.event(event)) }
    }

    /// A job above may act on the message, and must not find the store handling it meanwhile.
    private func forward(_ message: Message) { engine.round { forward(message, from: self) } }

    func receive(event: any EventProtocol, from site: CallSite, opening latch: Latch) {
        guard isWanted else { return latch.open() }
        engine.send(event, from: run.instance, site: site, opening: latch)
    }
}
