/// A hold on one run of an effect. Letting go of it does not stop the run.
public struct EffectHandle {
    let run: Run?

    /// Whether the run has yet to end.
    public var isRunning: Bool { run.map { $0.instance.isReachable() && !$0.isOver } ?? false }

    /// Cancels the run. Nothing more from it is reduced: not what it has queued, not what it sends, not its error.
    public func cancel() {
        guard let run, run.instance.isReachable() else { return }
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
    let originalEvent: (any EventProtocol)?
    private let stream: ActionStream
    @exclusivity(unchecked) private(set) var isOver = false
    @exclusivity(unchecked) private(set) var isCancelled = false
    /// Its place in its instance's ``EffectTable``, if it did not end at once.
    @exclusivity(unchecked) var slot: Int?
    @exclusivity(unchecked) private var job: Job?
    /// The first error that a `catch` turned into an action.
    var caughtError: (any Error)?
    private var latch: Latch?

    private init(
        _ stream: ActionStream, in instance: Instance, cause: Cause?, event: (any EventProtocol)?,
        site: CallSite
    ) {
        id = instance.engine.nextID()
        self.stream = stream
        self.instance = instance
        self.cause = cause
        self.site = site
        originalEvent = event ?? instance.engine.originalEvent(of: cause)
    }

    static func start(
        _ stream: ActionStream, in instance: Instance, cause: Cause?, event: (any EventProtocol)?,
        site: CallSite
    ) -> Run {
        let run = Run(stream, in: instance, cause: cause, event: event, site: site)
        instance.engine.round(run.begin)
        return run
    }

    var record: EffectRecord {
        EffectRecord(id: id, cause: cause, site: site, address: instance.address, stream: stream)
    }

    var ending: Latch {
        let latch = latch ?? Latch()
        self.latch = latch
        return latch
    }

    private var occasion: Occasion { Occasion(cause: cause, sender: instance) }
    private var isMonitored: Bool { instance.engine.isMonitored && stream.isEffect }

    private func begin() {
        let engine = instance.engine
        if cause != nil { engine.passage.isAnswered = true }
        engine.waiters.runBegan(self)
        instance.effectTable?.forgetPastWindows(on: engine.clock)
        if isMonitored { instance.tellMonitors { $0.effectDidStart(record, occasion) } }
        let job = Job.make(stream, run: self, parent: nil)
        self.job = job
        job.begin()
        if !isOver { instance.effects.add(self) }
    }

    func cancel() {
        isCancelled = true
        job?.cancel()
    }

    func send(_ message: Message, from job: Job) {
        instance.engine.send(message, from: instance, parent: cause, site: site, job: job)
    }

    func end(_ outcome: EffectOutcome, of job: Job) {
        let engine = instance.engine
        isOver = true
        self.job = nil
        if slot != nil { instance.effects.remove(self) }
        if case .failed(let error) = outcome {
            send(.action(SideEffectError(originalEvent: originalEvent, error: error)), from: job)
        }
        if isMonitored {
            var outcome = outcome
            if case .finished = outcome, let caughtError { outcome = .failed(caughtError) }
            instance.tellMonitors { $0.effectDidEnd(record, outcome, occasion) }
        }
        engine.waiters.runEnded(self, in: engine)
        latch?.open()
    }
}
