/// A hold on one run of an effect. Letting go of it does not stop the run.
public struct EffectHandle {
    let run: Run?

    /// Whether the run has yet to end.
    public var isRunning: Bool { run.map { $0.home.isReachable() && !$0.isOver } ?? false }

    /// Cancels the run. Nothing more from it is reduced: not what it has queued, not what it sends, not its error.
    public func cancel() {
        guard let run, run.home.isReachable() else { return }
        run.instance.engine.round(run.cancel)
    }

    /// Returns when the run has finished, failed or been cancelled, or when the calling task is cancelled.
    public nonisolated(nonsending) func wait() async {
        if isRunning { await run?.ending.wait() }
    }
}

/// One run of a stream: the root of its jobs, and what they all share.
final class Run {
    let id: Cause.ID
    let instance: Instance
    let cause: Cause?
    let site: CallSite
    let reach: Reach
    let originalEvent: (any EventProtocol)?
    private let stream: ActionStream
    private(set) var isOver = false
    private(set) var isCancelled = false
    /// The instance that it ends with: its own, or the root once it has outlived its own.
    private(set) var home: Instance
    /// What middleware runs from `start` is the instance's own work, and no answer to the event that began it.
    private let isFromStart: Bool
    let isFromOutside: Bool
    private var workCount: Int16 = 0
    private var job: Job?
    private let isInBackground: Bool
    /// The first error that a `catch` turned into an action.
    var caughtError: (any Error)?
    /// Whose task-local values and priority its bodies get, once it has had to wait for another caller.
    private(set) var caller: CallerContext?
    private var gate: Gate?

    @discardableResult init(
        starting stream: ActionStream, in instance: Instance, reach: Reach, cause: Cause?,
        event: (any EventProtocol)?, site: CallSite, isInBackground: Bool = false
    ) {
        id = instance.engine.nextID()
        self.stream = stream
        self.instance = instance
        home = instance
        isFromStart = instance.engine.isStarting
        isFromOutside = instance.engine.isOutsideMiddleware
        self.cause = cause
        self.site = site
        self.reach = reach
        self.isInBackground = isInBackground
        originalEvent = event ?? instance.engine.originalEvent(of: cause)
        if !instance.isAlive { moveToRoot() }
        instance.engine.round(begin)
    }

    var awaitedChain: Cause.ID? { isInBackground ? nil : cause?.root }

    var record: EffectRecord {
        EffectRecord(
            id: id, cause: cause, site: site, address: instance.address, stream: stream,
            awaitedChain: awaitedChain)
    }

    var ending: Gate {
        let gate = gate ?? Gate()
        self.gate = gate
        return gate
    }

    func tellMonitors(_ tell: (EffectMonitor, EffectRecord, MessageOrigin) -> Void) {
        guard instance.engine.router.isMonitored, stream.isEffect else { return }
        let origin = MessageOrigin(cause: cause, sender: instance)
        instance.tellMonitors { if let monitor = $0 as? EffectMonitor { tell(monitor, record, origin) } }
    }

    /// Numbers a body or a listener, and makes its job, unless the test kit has a body to run in its place.
    func makeWork(beneath parent: Job?, _ makeJob: () -> Job) -> Job {
        if workCount < .max { workCount += 1 }
        let number = workCount
        var replacement: ActionStream.Work?
        tellMonitors { replacement = $0.workDidStart(Int(number), of: $1, $2) ?? replacement }
        let job = replacement.map { BodyJob($0, run: self, parent: parent) } ?? makeJob()
        job.workNumber = number
        return job
    }

    private func begin() {
        let engine = instance.engine
        engine.lastRunID = id
        if cause != nil { engine.router.noteAnswer() }
        engine.noteStart(of: self)
        instance.existingEffects?.windows.removePast(on: engine.clock)
        tellMonitors { $0.effectDidStart($1, $2) }
        let job = Job.make(stream, run: self, parent: nil)
        self.job = job
        job.begin()
        if !isOver { home.effectTable.runs[id] = self }
    }

    /// Called when its instance ends. It goes on, and returns true, if it answers the event that has ended the instance.
    func outliveInstance() -> Bool {
        guard instance.depth > 0, !isFromStart, !isInBackground, instance.engine.isOpen,
            instance.engine.isAnsweringEvent(cause) || isDismissedWithIt
        else { return false }
        home.effectTable.runs.remove(id)
        moveToRoot()
        home.effectTable.runs[id] = self
        return true
    }

    /// Whether it was run beside the `dismiss` that is being reduced, as after a check that had to wait for a server.
    private var isDismissedWithIt: Bool {
        guard let current = instance.engine.current else { return false }
        return current.messageType == DismissalAction.self && current.root == cause?.root
            && instance.engine.isInThisRound(id)
    }

    private func moveToRoot() {
        home = instance.engine.root
        instance.remainingEffects = (instance.remainingEffects ?? 0) + 1
    }

    /// A job calls this before it waits for something that another caller can bring about.
    func keepCaller() {
        if caller == nil && !isOver { caller = CallerContext() }
    }

    /// Newest first, so that no run gives its turn in a queue to one that is about to be cancelled.
    static func cancel(_ runs: some Sequence<Run>) {
        let runs = runs.sorted { $0.id > $1.id }
        runs.first?.instance.engine.round { for run in runs { run.cancel() } }
    }

    func cancel() {
        isCancelled = true
        job?.cancel()
    }

    func send(_ message: EffectMessage, from job: Job) {
        // A queued message is checked before it is handled, and one from an ended instance needs that.
        instance.isAlive ? sendNow(message, from: job) : instance.engine.round { sendNow(message, from: job) }
    }

    private func sendNow(_ message: EffectMessage, from job: Job) {
        switch message {
        case .event(let event): send(event, in: Events.self, reach: reach, from: job)
        case .action(let action): send(action, in: Actions.self, reach: reach, from: job)
        case .broadcast(let action):
            send(action, in: Actions.self, reach: .broadcast(from: instance), from: job)
        }
    }

    private func send<Family: MessageFamily>(
        _ value: Family.Value, in family: Family.Type, reach: Reach, from job: Job
    ) {
        if home !== instance { reportErrorUnlessTaken(Family.message(value), reach: reach) }
        instance.engine.send(
            value, in: family, from: instance, parent: cause, site: site, reach: reach, source: job)
    }

    /// The message that tells of an error may be for the feature that has ended, where nobody would see it.
    private func reportErrorUnlessTaken(_ message: Message, reach: Reach) {
        guard let error = (message.value as? SideEffectError)?.error ?? caughtError, instance.engine.isOpen,
            !instance.route(for: message, reach: reach).outlives(instance)
        else { return }
        instance.engine.issues.report(
            .errorAfterEnd(SideEffectError(originalEvent: originalEvent, error: error), cause: cause))
    }

    func end(_ outcome: EffectOutcome, of job: Job) {
        let engine = instance.engine
        isOver = true
        self.job = nil
        caller = nil
        home.existingEffects?.runs.remove(id)
        if case .failed(let error) = outcome {
            // The run sends this, and not the body that threw.
            job.workNumber = 0
            send(.action(SideEffectError(originalEvent: originalEvent, error: error)), from: job)
        }
        var reported = outcome
        if case .finished = outcome, let caughtError { reported = .failed(caughtError) }
        tellMonitors { $0.effectDidEnd($1, reported, $2) }
        if home !== instance {
            instance.remainingEffects? -= 1
            engine.whenIdle(instance.release)
        }
        engine.noteEnd(of: self)
        gate?.open()
    }
}
