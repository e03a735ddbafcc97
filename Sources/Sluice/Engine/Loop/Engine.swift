import Synchronization

/// The machine inside a store: two queues, and the loop that empties them into the ``Router``.
///
/// It belongs to the store's actor, except for ``close()``. The properties that every message touches are exempt
/// from run-time exclusivity checks, which is sound because none of the user's code runs during an access to them.
final class Engine {
    // MARK: The loop

    /// Handles a message now if the store is idle, and queues it otherwise. The caller has checked the actor.
    @inline(__always) func send<Family: MessageFamily>(
        _ value: Family.Value, in family: Family.Type, from sender: Instance, parent: Cause?, site: CallSite,
        reach: Reach = Reach(), source: MessageSource? = nil
    ) {
        let cause = Cause(
            id: nextID(), type: Family.type(of: value), isEvent: Family.kind == .event, parent: parent,
            effect: source?.effectID ?? 0, work: source?.workNumber ?? 0,
            isFromOutside: source?.isFromOutside ?? isOutsideMiddleware, site: site)
        if isBusy {
            let envelope = Envelope(
                message: Family.message(value), cause: cause, sender: sender, reach: reach, source: source)
            return enqueue(envelope, as: Family.kind)
        }
        beginRound(at: cause.id)
        loopGuard.enter(.first)
        handle(value, in: family, cause: cause, from: sender, reach: reach, source: source)
        finishRound()
    }

    /// Runs `work`, and then every message that it sent. Inside a round it only runs `work`: nothing nests.
    @inline(__always) func round(_ work: () -> Void) {
        if isBusy { return work() }
        beginRound(at: lastID &+ 1)
        work()
        finishRound()
    }

    /// Runs `work` when the queues are next empty, still inside the round.
    func whenIdle(_ work: @escaping () -> Void) {
        round { idleWork.append(work) }
    }

    @inline(__always) private func beginRound(at id: Cause.ID) {
        busyThread.store(Platform.currentThread, ordering: .relaxed)
        firstIDOfRound = id
    }

    private func finishRound() {
        repeat {
            // Waiting actions go before the next event.
            while queueDepth > 0 {
                handleQueued(actions.isEmpty ? events.removeFirst() : actions.removeFirst())
            }
            current = nil
        } while runIdleWork() || clearLeftovers()
        busyThread.store(0, ordering: .relaxed)
    }

    /// Handles a queued message, unless its instance ended, its effect was cancelled or its chain was stopped.
    @inline(__always) private func handleQueued(_ envelope: consuming Envelope) {
        if let reason = reasonToDrop(envelope) {
            current = nil
            return router.reportDrop(of: envelope, reason: reason)
        }
        loopGuard.enter(envelope.link)
        let (cause, sender, reach, source) = (
            envelope.cause, envelope.sender, envelope.reach, envelope.source
        )
        switch envelope.message {
        case .event(let event):
            handle(event, in: Events.self, cause: cause, from: sender, reach: reach, source: source)
        case .action(let action):
            handle(action, in: Actions.self, cause: cause, from: sender, reach: reach, source: source)
        }
    }

    @inline(__always) private func reasonToDrop(_ envelope: Envelope) -> DropReason? {
        guard isOpen, envelope.sender.isAlive || router.outlivesSender(envelope) else {
            return .instanceEnded
        }
        if envelope.source?.isRevoked == true { return .effectCancelled }
        return loopGuard.hasStopped(envelope.link) ? .loopStopped : nil
    }

    @inline(__always) private func handle<Family: MessageFamily>(
        _ value: Family.Value, in family: Family.Type, cause: Cause, from sender: Instance, reach: Reach,
        source: MessageSource?
    ) {
        current = cause
        if Family.kind == .event, case .event(let event) = Family.message(value) { keep(event, id: cause.id) }
        if let source { keep(source) }
        router.handle(value, in: family, type: cause.messageType, from: sender, reach: reach)
    }

    @inline(__always) private func enqueue(_ envelope: consuming Envelope, as kind: MessageKind) {
        hasLeftovers = true
        router.noteAnswer()
        if let senderType = current?.messageType {
            guard let link = loopGuard.extend(from: senderType) else { return dropRunaway(envelope) }
            envelope.link = link
        }
        if kind == .action { actions.push(envelope) } else { events.push(envelope) }
    }

    @inline(never) private func dropRunaway(_ envelope: Envelope) {
        if let stop = loopGuard.takeUnreportedStop() {
            // What `onIssue` sends begins a chain of its own; but only once a round, in case that runs away too.
            let handled = current
            if !exchange(&hasReportedRunaway, with: true) { current = nil }
            issues.report(.runawayChain(stop, cause: envelope.cause))
            current = handled
        }
        router.reportDrop(of: envelope, reason: .loopStopped)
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
        withExtendedLifetime((latestEvent.take(), latestSource.take())) {}
        return true
    }

    // MARK: Parts

    let state: StateStorage
    let isolation: Isolation
    let mailbox: Mailbox
    let issues: IssueReporter
    let router = Router()
    /// Every instance holds its parent, so the root lives for as long as anything can ask.
    unowned(unsafe) private(set) var root: Instance!
    let clock: StoreClock
    let tasks = TaskRegistry()
    /// The source of jitter.
    var random: SplitMix
    /// Whether the middleware of new instances is being started.
    @exclusivity(unchecked) var isStarting = false
    /// The number of the last effect to have been run.
    @exclusivity(unchecked) var lastRunID: Cause.ID = 0
    /// How the action that is being replayed was delivered when it was recorded.
    @exclusivity(unchecked) var replayed: ActionDelivery?

    /// The cause of the message being handled.
    @exclusivity(unchecked) private(set) var current: Cause?
    @exclusivity(unchecked) private var actions = Queue<Envelope>()
    @exclusivity(unchecked) private var events = Queue<Envelope>()
    @exclusivity(unchecked) private var idleWork: [() -> Void] = []
    @exclusivity(unchecked) var loopGuard = LoopGuard()
    /// The thread that is running a round, or zero. A caller that is off the actor reads it too.
    private let busyThread = Atomic<UInt>(0)
    @exclusivity(unchecked) private var firstIDOfRound: Cause.ID = 0
    /// The highest number that a message or an effect has been given.
    @exclusivity(unchecked) private(set) var lastID: Cause.ID = 0
    @exclusivity(unchecked) private var latestEvent: (id: Cause.ID, event: any EventProtocol)?
    @exclusivity(unchecked) private var latestSource: MessageSource?
    /// Whether the round has left anything for `clearLeftovers`.
    @exclusivity(unchecked) private var hasLeftovers = false
    private var hasReportedRunaway = false
    private let closed = Atomic(false)

    private init(_ state: StateStorage, _ lines: [Line], _ environment: StoreEnvironment) {
        self.state = state
        isolation = Isolation(environment.actor, taskExecutor: environment.taskExecutor)
        clock = StoreClock(environment.clock)
        issues = IssueReporter(for: lines, in: environment)
        mailbox = Mailbox(isolation)
        random = SplitMix(seed: environment.seed)
    }

    /// Makes the machine of a store, starts its middleware, and returns its root. The caller is on the store's actor.
    static func start<State>(_ state: State, _ lines: [Line], _ environment: StoreEnvironment) -> Instance {
        let engine = Engine(StateStorage(state), lines, environment)
        let place = Place(
            AnyScope(StatePart(whole: State.self, size: MemoryLayout<State>.size), nil), beneath: nil)
        place.add(Lift(lines, to: place.scope, isFeature: true))
        let root = Instance(at: place, beneath: nil, in: engine)
        root.providers = Providers(environment.provisions, for: root)
        engine.root = root
        engine.mailbox.open(for: InstanceRecipient(instance: root))
        InstanceChanges.perform(in: engine) { $0.begun = [(root, place.lifts)] }
        engine.issues.isSettingUp = false
        return root
    }

    @inline(__always) var isOpen: Bool { !closed.load(ordering: .relaxed) }
    @inline(__always) var queueDepth: Int { actions.count + events.count }
    @inline(__always) var isOutsideMiddleware: Bool { current == nil && !isStarting }
    @inline(__always) private var isBusy: Bool { busyThread.load(ordering: .relaxed) != 0 }

    /// Stops the program if the caller is off the actor. Returns false, from anywhere, once the store is gone.
    @discardableResult @inline(__always) func checkActor() -> Bool {
        guard isOpen else { return false }
        // A round is synchronous, so the thread that runs it is on the actor.
        let thread = Platform.currentThread
        return busyThread.load(ordering: .relaxed) == thread || isolation.check(thread: thread)
    }

    @inline(__always) func nextID() -> Cause.ID {
        lastID &+= 1
        return lastID
    }

    // MARK: The event behind an effect

    /// Whether `cause` answers an event whose own synchronous chain is being handled now.
    func isAnsweringEvent(_ cause: Cause?) -> Bool {
        cause?.root == current?.root && isInThisRound(cause?.event ?? 0)
    }

    func isInThisRound(_ id: Cause.ID) -> Bool { isBusy && id >= firstIDOfRound }

    /// The nearest event in the chain of `cause`, if it is still at hand.
    func originalEvent(of cause: Cause?) -> (any EventProtocol)? {
        guard let id = cause?.event else { return nil }
        if let latestEvent, latestEvent.id == id { return latestEvent.event }
        return latestSource?.originalEvent(numbered: id)
    }

    /// Keeps the event being handled for the effects that it, or the actions after it, may start.
    @inline(__always) private func keep(_ event: any EventProtocol, id: Cause.ID) {
        hasLeftovers = true
        // Freeing the old event can run any deinit, which must not find the property half written.
        withExtendedLifetime(exchange(&latestEvent, with: (id, event))) {}
    }

    @inline(never) private func keep(_ source: MessageSource) {
        guard source.hasOriginalEvent else { return }
        hasLeftovers = true
        withExtendedLifetime(exchange(&latestSource, with: source)) {}
    }

    // MARK: The end

    /// Ends the store, from any thread: its tasks are cancelled now, and its instances end on its actor.
    func close() {
        closed.store(true, ordering: .relaxed)
        tasks.cancelAll()
        mailbox.close()
        let tearDown = ActorBound { [self, root = root!] in
            whenIdle { [self] in
                InstanceChanges.perform(in: self) { $0.end(root) }
                whenIdle { [self] in
                    router.release()
                    root.place.release()
                    issues.release()
                }
            }
        }
        // With the actor gone, nothing else can be running.
        guard let actor = isolation.actor, !isolation.isCertainlyCurrent else { return tearDown.value() }
        withExtendedLifetime(actor) { isolation.schedule { _ in tearDown.value() } }
    }
}
