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

    private var engine: Engine { run.instance.engine }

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
        let send = Send(job: ActorBound(self), actor: actor)
        let task = engine.isolation.start(on: actor) { await send.job.value.perform(send) }
        ticket = engine.tasks.add(task)
        if ticket == nil { cancel() }
    }

    private nonisolated(nonsending) func perform(_ send: Send) async {
        var outcome = EffectOutcome.finished
        do {
            if !Task.isCancelled { try await work.body(send) }
        } catch {
            outcome = error is CancellationError ? .cancelled : .failed(error)
        }
        // What the body posted before it returned is still its own, and comes before whatever follows it.
        if hasInbox { await engine.mailbox.flush() }
        hasReturned = true
        engine.round { end(engine.isOpen ? outcome : .cancelled) }
    }

    override func stop() {
        guard let ticket = ticket.take(), let task = engine.tasks.remove(ticket) else { return }
        if !hasReturned { task.cancel() }
    }

    var hasInbox: Bool { madeInbox.load(ordering: .acquiring) }

    /// Safe from any thread.
    func makeInbox() -> Inbox {
        madeInbox.store(true, ordering: .releasing)
        return Inbox(mailbox: engine.mailbox, recipient: self)
    }

    func isDueToYield() -> Bool {
        sends &+= 1
        return sends.isMultiple(of: Self.sendsBetweenYields)
    }

    func receive(_ message: Message, from site: CallSite) {
        guard !isOver, engine.isOpen else { return }
        // A job above may act on the message, and must not find the store running it meanwhile.
        if parent == nil {
            run.send(message, from: self)
        } else {
            engine.round { forward(message, from: self) }
        }
    }

    func receive(_ event: any EventProtocol, from site: CallSite, opening latch: Latch) {
        receive(.event(event), from: site)
        latch.open()
    }
}

/// The tasks of a store's effects, kept where any thread can cancel them the moment that the store is released.
final class TaskRegistry: Sendable {
    typealias Ticket = Int

    private struct Contents {
        var tasks: [Task<Void, Never>?] = []
        var free: [Ticket] = []
        var isClosed = false
    }

    private let contents = Locked(Contents())

    /// Returns nil, having cancelled the task, if the store is gone.
    func add(_ task: Task<Void, Never>) -> Ticket? {
        let ticket: Ticket? = contents.withLock { contents in
            if contents.isClosed { return nil }
            guard let ticket = contents.free.popLast() else {
                contents.tasks.append(task)
                return contents.tasks.count - 1
            }
            contents.tasks[ticket] = task
            return ticket
        }
        if ticket == nil { task.cancel() }
        return ticket
    }

    func remove(_ ticket: Ticket) -> Task<Void, Never>? {
        contents.withLock { contents in
            if contents.isClosed { return nil }
            let task = contents.tasks[ticket].take()
            contents.free.append(ticket)
            if contents.free.count == contents.tasks.count && contents.free.count > 64 {
                contents = Contents()
            }
            return task
        }
    }

    func cancelAll() {
        let tasks = contents.withLock { exchange(&$0, with: Contents(isClosed: true)).tasks }
        for task in tasks { task?.cancel() }
    }
}
