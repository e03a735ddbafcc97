/// One node of a stream while it runs.
///
/// Jobs form a tree on the store's actor, and only the leaves that run a body have a task. That is why running and
/// cancelling take effect at the call. Any call into another job may end this one, so each step checks `isOver`.
///
/// Documentation/Contributing.md lists what a new policy needs.
class Job: MessageSource {
    final let run: Run
    private(set) final var parent: Job?
    private(set) final var isOver = false
    private final var isCancelled = false
    private final let depth: Int32

    init(run: Run, parent: Job?) {
        self.run = run
        self.parent = parent
        depth = (parent?.depth ?? 0) + 1
    }

    /// A loop, because freeing a deep tree by recursion would overflow the stack.
    deinit {
        var above = parent.take()
        while isKnownUniquelyReferenced(&above) { above = above?.parent.take() }
    }

    static func make(_ stream: ActionStream, run: Run, parent: Job?) -> Job {
        switch stream.node {
        case .messages(let messages): MessagesJob(messages, run: run, parent: parent)
        case .body(let work) where work.onlyWaits: BodyJob(work, run: run, parent: parent)
        case .body(let work): run.makeWork(beneath: parent) { BodyJob(work, run: run, parent: parent) }
        case .listener(let subscribe):
            run.makeWork(beneath: parent) { ListenerJob(subscribe.value, run: run, parent: parent) }
        case .cancel(let id): CancelJob(id, run: run, parent: parent)
        case .sleep(let duration):
            make(
                .sleep(until: run.instance.engine.clock.now.advanced(by: duration)), run: run, parent: parent)
        case .list(let list) where list.kind == .merge: MergeJob(list.flattened, run: run, parent: parent)
        case .list(let list): ConcatJob(list.flattened, run: run, parent: parent)
        case .recovering(let stream, let recovery): RecoveryJob(stream, recovery, run: run, parent: parent)
        case .timed(let stream, let limit): TimeoutJob.make(stream, limit: limit, run: run, parent: parent)
        case .keyed(let stream, let id, let admission):
            KeyedJob(stream, id, admission, run: run, parent: parent)
        case .throttled(let stream, let id, let window, let edges):
            ThrottleJob(stream, id, window, edges, run: run, parent: parent)
        case .shared(let body, let key, let valueType): SharedJob(body, key, valueType, run: run)
        }
    }

    // MARK: What a kind of job overrides

    /// Starts the work. It may end before it returns.
    func begin() {}

    /// Cancels whatever is still under way. It is called once, when the job ends in any way.
    func stop() {}

    /// Called once the jobs above have acted on its end.
    func didEnd() {}

    func child(_ child: Job, endedWith outcome: EffectOutcome) { end(outcome) }

    /// False if the stream beneath it has others beside it or after it.
    var hasOneStream: Bool { true }

    /// Returns true to stop a message from beneath. The job may `forward` it later.
    func holds(_ message: EffectMessage, from source: Job) -> Bool { false }

    /// Returns true to put off work that waits for a message that it holds. The job passes it to `afterDelivery` later.
    func holdsUntilDelivery(_ work: @escaping () -> Void) -> Bool { false }

    /// Returns true to put off the end of a turn from beneath. The job calls `endTurn` later.
    func holdsTurn(in group: EffectGroup) -> Bool { false }

    // MARK: Towards the store

    /// Passes a message that `source` sent up through the jobs above.
    final func forward(_ message: EffectMessage, from source: Job) {
        if !hasAncestor(where: { $0.holds(message, from: source) }) { run.send(message, from: source) }
    }

    /// Runs `work` once nothing that has been forwarded so far is still on its way to the reducers.
    final func afterDelivery(_ work: @escaping () -> Void) {
        if !hasAncestor(where: { $0.holdsUntilDelivery(work) }) { engine.whenIdle(work) }
    }

    /// Gives back a turn in a queue that this job, or one beneath it, had.
    final func endTurn(in group: EffectGroup) {
        if !hasAncestor(where: { $0.holdsTurn(in: group) }) { group.endTurn() }
    }

    /// Whether what it has sent must not be handled after all. That can become true after it has ended.
    override final var isRevoked: Bool { isCancelled || run.isCancelled || hasAncestor { $0.isCancelled } }
    override final var outlivesInstance: Bool {
        !isRevoked && (run.home !== run.instance || engine.isInThisRound(run.cause?.event ?? 0))
    }
    override final var effectID: Cause.ID { run.id }
    override final var isFromOutside: Bool { run.isFromOutside }
    override final var hasOriginalEvent: Bool { run.originalEvent != nil }

    override final func originalEvent(numbered id: Cause.ID) -> (any EventProtocol)? {
        run.cause?.event == id ? run.originalEvent : nil
    }

    // MARK: Its place in the tree

    final var engine: Engine { run.instance.engine }

    /// This job and those above it.
    final var lineage: some Sequence<Job> { sequence(first: self, next: { $0.parent }) }

    /// Asks the jobs above it, nearest first, until one says yes.
    @inline(__always) final func hasAncestor(where predicate: (Job) -> Bool) -> Bool {
        var above = parent
        while let job = above, !predicate(job) { above = job.parent }
        return above != nil
    }

    final func isWithin(_ other: Job) -> Bool {
        other === self || other.run === run && hasAncestor { $0 === other }
    }

    // MARK: Ending

    /// Whether it has ended, or is sure to be cancelled before the call that is under way returns.
    final var willBeCancelled: Bool {
        !run.home.isAlive || lineage.contains { $0.isOver || $0.isCancelled }
    }

    /// The first half of `cancel`, for when several are cancelled and the end of one could start another.
    final func markCancelled() { isCancelled = true }

    final func cancel() {
        markCancelled()
        end(.cancelled)
    }

    /// Cancels it if it is under way, leaving what it sent alone if it has already ended.
    final func cancelIfRunning() {
        if !isOver { cancel() }
    }

    final func end(_ outcome: EffectOutcome) {
        if exchange(&isOver, with: true) { return }
        // An end spreads up and down the tree by recursion, so a deep tree goes on from the store's loop now and then.
        guard depth.isMultiple(of: 64) else { return completeEnd(outcome) }
        engine.whenIdle { self.completeEnd(outcome) }
    }

    /// Leaves the tree without an outcome, because another job is taking its place.
    final func endWithoutOutcome() { isOver = true }

    private func completeEnd(_ outcome: EffectOutcome) {
        // A concat would go on after a step that was marked as cancelled and then happened to finish.
        let outcome = isCancelled ? .cancelled : outcome
        stop()
        if workNumber > 0 { run.tellMonitors { $0.workDidEnd(Int(workNumber), of: $1, outcome, $2) } }
        if let parent {
            if !parent.isOver { parent.child(self, endedWith: outcome) }
        } else {
            run.end(outcome, of: self)
        }
        didEnd()
    }
}

private final class MessagesJob: Job {
    private let messages: [EffectMessage]

    init(_ messages: [EffectMessage], run: Run, parent: Job?) {
        self.messages = messages
        super.init(run: run, parent: parent)
    }

    override func begin() {
        for message in messages where !isOver { forward(message, from: self) }
        end(.finished)
    }
}

private final class CancelJob: Job {
    private let id: EffectID

    init(_ id: EffectID, run: Run, parent: Job?) {
        self.id = id
        super.init(run: run, parent: parent)
    }

    override func begin() {
        // A stream that begins by cancelling its own id means its predecessors, not itself.
        run.instance.effectTable.groups[id]?.cancel { !($0.isLaunching && isWithin($0)) }
        end(.finished)
    }
}
