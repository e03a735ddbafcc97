import Synchronization

/// The machine inside a store: two queues and the loop that empties them.
///
/// It knows nothing of the state's type, so none of it runs as unspecialised generic code. It belongs to the store's
/// actor, but for ``close()``. Properties that every message touches are exempt from run-time exclusivity checks,
/// which is sound because none of the user's code runs during an access to them.
final class Engine {
    // MARK: The loop

    /// Runs `work`, and then every message that it sent. Inside a round it only runs `work`: nothing nests.
    @inline(__always) func round(_ work: () -> Void) {
        if isBusy { return work() }
        busyThread = Platform.currentThread
        work()
        finishRound()
    }

    /// Waiting actions go before the next event.
    func finishRound() {
        repeat {
            while queueDepth > 0 {
                if actions.count > 0 {
                    open(actions.removeFirstMessage(), actions.removeFirstLabel())
                } else {
                    open(events.removeFirstMessage(), events.removeFirstLabel())
                }
            }
            current = nil
        } while runIdleWork() || clearLeftovers()
        busyThread = 0
    }

    @inline(__always) private func open(_ action: any ActionProtocol, _ label: Label) {
        if admit(label, action, kind: .action) {
            handle(action, type: label.cause.messageType, from: label.sender)
        }
    }

    @inline(__always) private func open(_ event: any EventProtocol, _ label: Label) {
        if admit(label, event, kind: .event) {
            handle(event, type: label.cause.messageType, from: label.sender)
        }
    }

    /// Makes a queued message the current one, unless it has lost its reason to be handled while it waited.
    @inline(__always)
    private func admit(_ label: Label, _ message: @autoclosure () -> any Sendable, kind: MessageKind) -> Bool
    {
        if let reason = reasonToDrop(label) {
            current = nil
            reportDrop(of: message(), kind: kind, label: label, reason: reason)
            return false
        }
        current = label.cause
        loopGuard.enter(label.link)
        if let job = label.job { keepEvent(of: job) }
        return true
    }

    @inline(__always) private func reasonToDrop(_ label: Label) -> DropReason? {
        if !label.sender.isAlive || !isOpen { return .instanceEnded }
        if label.job?.isRevoked == true { return .effectCancelled }
        return loopGuard.hasStopped(label.link) ? .loopStopped : nil
    }

    // MARK: Parts

    let isolation: Isolation
    let mailbox: Mailbox
    let clock: StoreClock
    let tasks = TaskRegistry()
    let issues: IssueReporter
    let waiters = Waiters()
    /// The source of jitter.
    var random: SplitMix
    @exclusivity(unchecked) var loopGuard = LoopGuard()
    /// Set once the store is made, and cleared when it is released.
    @exclusivity(unchecked) var root: Instance?
    /// Holds the layouts of all other instances too.
    var rootLayout: Layout?
    var reducers: [BoundReducer] = []
    /// Whether any middleware monitors the store. If none does, no record is ever made.
    @exclusivity(unchecked) var isMonitored = false
    private let storage: AnyObject
    private let closed = Atomic(false)

    @exclusivity(unchecked) var actions = MessageQueue<any ActionProtocol>()
    @exclusivity(unchecked) var events = MessageQueue<any EventProtocol>()
    @exclusivity(unchecked) private var idleWork: [() -> Void] = []
    /// The thread that is running a round, or zero.
    @exclusivity(unchecked) var busyThread: UInt = 0
    @exclusivity(unchecked) var lastID: Cause.ID = 0
    private var lastSubscriberOrder: UInt64 = 0

    /// The cause of the message being handled.
    @exclusivity(unchecked) var current: Cause?
    @exclusivity(unchecked) var passage = Passage()
    @exclusivity(unchecked) private var occasions = OccasionCache()
    @exclusivity(unchecked) var isReducing = false
    var isReportingDrop = false
    var hasReportedRunaway = false
    @exclusivity(unchecked) private var latestEvent: (id: Cause.ID, event: any EventProtocol)?
    @exclusivity(unchecked) private var latestRun: Run?
    /// Whether the round has left anything for `clearLeftovers`.
    @exclusivity(unchecked) var hasLeftovers = false

    init(isolation: Isolation, clock: StoreClock, seed: UInt64, issues: IssueReporter, storage: AnyObject) {
        self.isolation = isolation
        self.clock = clock
        self.issues = issues
        self.storage = storage
        mailbox = Mailbox(isolation)
        random = SplitMix(seed: seed)
    }

    @inline(__always) var isOpen: Bool { !closed.load(ordering: .relaxed) }
    @inline(__always) var isBusy: Bool { busyThread != 0 }
    @inline(__always) var queueDepth: Int { actions.count + events.count }

    /// Stops the program if the caller is off the actor. Returns false, from anywhere, once the store is gone.
    @discardableResult @inline(__always) func checkActor() -> Bool {
        guard isOpen else { return false }
        // A round is synchronous, so the thread that runs it is on the actor.
        return busyThread == Platform.currentThread || isolation.check()
    }

    /// The check that Swift would make on a stored property: the state is half written while a reducer has it.
    @inline(__always) func checkRead() {
        if isReducing {
            fatalError("Sluice: the state was read while a reducer was changing it, perhaps by a deinit.")
        }
    }

    @inline(__always) func nextID() -> Cause.ID {
        lastID &+= 1
        return lastID
    }

    func nextSubscriberOrder() -> UInt64 {
        lastSubscriberOrder += 1
        return lastSubscriberOrder
    }

    /// The occasion of the message being handled, which stays as it is until the next one is.
    @inline(__always) func occasion(from sender: Instance) -> Pinned<Occasion> {
        occasions.occasion(of: current.unsafelyUnwrapped, from: sender)
    }

    // MARK: Between rounds

    /// Runs `work` when the queues are next empty, still inside the round.
    func whenIdle(_ work: @escaping () -> Void) {
        round { idleWork.append(work) }
    }

    @inline(__always) private func runIdleWork() -> Bool {
        if idleWork.isEmpty { return false }
        for work in exchange(&idleWork, with: []) { work() }
        return true
    }

    /// Returns whether it freed anything, since a deinit may have sent a message or released the store.
    @inline(__always) private func clearLeftovers() -> Bool {
        guard exchange(&hasLeftovers, with: false) else { return false }
        actions.trim()
        events.trim()
        loopGuard.reset()
        hasReportedRunaway = false
        withExtendedLifetime((latestEvent.take(), latestRun.take())) {}
        return true
    }

    /// Keeps the event being handled for the effects that it, or the actions after it, may start.
    @inline(__always) func keep(_ event: any EventProtocol) {
        hasLeftovers = true
        // Freeing the old event can run any deinit, which must not find the property half written.
        withExtendedLifetime(exchange(&latestEvent, with: (current.unsafelyUnwrapped.id, event))) {}
    }

    @inline(__always) func keepEvent(of job: Job) {
        guard job.run.originalEvent != nil else { return }
        hasLeftovers = true
        withExtendedLifetime(exchange(&latestRun, with: job.run)) {}
    }

    /// The nearest event in the chain of `cause`, if it is still at hand.
    func originalEvent(of cause: Cause?) -> (any EventProtocol)? {
        guard let id = cause?.event else { return nil }
        if let latestEvent, latestEvent.id == id { return latestEvent.event }
        return latestRun?.cause?.event == id ? latestRun?.originalEvent : nil
    }

    // MARK: The end

    /// Ends the store, from any thread: its tasks are cancelled now, and the rest is freed on its actor.
    func close() {
        closed.store(true, ordering: .relaxed)
        tasks.cancelAll()
        mailbox.close()
        // With the actor gone, nothing else can be running.
        guard let actor = isolation.actor, !isolation.isCertainlyCurrent else { return whenIdle(tearDown) }
        let engine = ActorBound(self)
        withExtendedLifetime(actor) {
            isolation.schedule { _ in engine.value.whenIdle(engine.value.tearDown) }
        }
    }

    private func tearDown() {
        var turnover = Turnover()
        root?.end(listingIn: &turnover.ended)
        turnover.settle(in: self)
        waiters.releaseAll()
        whenIdle { [self] in
            withExtendedLifetime(
                (
                    root.take(), exchange(&occasions, with: OccasionCache()), rootLayout.take(),
                    exchange(&reducers, with: []),
                    issues.takeHandler()
                )
            ) {}
        }
    }
}
