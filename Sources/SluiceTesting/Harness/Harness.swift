import Sluice
import SluicePlugins

/// A production store on virtual time, with the means to drive it. Every kind of test is built on one.
final class Harness<State> {
    let history: StoreHistory
    /// Sends to the store and reads its state. After ``end()`` it still reads the last state.
    let context: MiddlewareContext<State>
    let viewStore: ChildStore<State>
    private(set) var store: Store<State>?
    /// Called after each job, when other code could see what that job did.
    var afterJob: () -> Void = {}
    private let onFailure: (String, SourceLine) -> Void
    private var hasHung = false

    init(
        _ state: State, _ feature: Feature<State>, history: StoreHistory, seed: UInt64 = 0,
        isRerun: Bool = false,
        onReduce: @escaping (MessageRecord, State) -> Void = { _, _ in },
        onIssue: @escaping (StoreIssue) -> Void,
        onFailure: @escaping (String, SourceLine) -> Void
    ) {
        let clock = history.clock
        var environment = StoreEnvironment(actor: clock.scheduler.actor, clock: clock)
        environment.taskExecutor = clock.scheduler.pool
        environment.seed = seed
        environment.isUnderTest = true
        environment.replaceBuiltInDependencies(clock: clock, seed: seed)
        environment.replace(.isRerun, with: isRerun)
        // A warning must not fail a test whose results are right.
        environment.onIssue = { $0.kind == .interference ? print("Sluice: \($0)") : onIssue($0) }
        let monitor = HistoryMonitor(history: history, onReduce: onReduce)
        let store = Store(state, Feature { monitor } <> feature, environment)
        self.history = history
        self.store = store
        self.onFailure = onFailure
        context = MiddlewareContext(store)
        viewStore = store.unretainingViewStore
    }

    deinit { end() }

    var clock: TestClock { history.clock }
    var runningEffects: [EffectRecord] { store?.runningEffects ?? [] }

    /// Releases the store, and lets its effects notice that they are cancelled.
    func end() {
        guard store != nil else { return }
        store = nil
        settle()
    }

    /// Runs jobs until there are none, or until `limit` have run.
    func settle(limit: Int = .max) {
        // A job that ran now would find the store in the middle of another message.
        guard !hasHung, !history.isHandling else { return }
        var start: ContinuousClock.Instant?
        var jobs = 0
        while jobs < limit, clock.scheduler.runNext() {
            jobs += 1
            afterJob()
            guard jobs.isMultiple(of: 64) else { continue }
            if let start, start.duration(to: .now) > clock.hangLimit { return reportHang() }
            start = start ?? .now
        }
        if clock.scheduler.queue.takeMisuse() { onFailure(Self.misuseText, history.line) }
    }

    /// Moves time on, and settles after each sleeper that it wakes. It stops early if `isNeeded` says no.
    func advance(by duration: Duration, while isNeeded: () -> Bool = { true }) {
        guard duration >= .zero else {
            return onFailure(
                "Time cannot go back: the test advanced by \(Text.time(duration)).", history.line)
        }
        let end = clock.now.advanced(by: duration)
        settle()
        while isNeeded(), clock.wakeNext(notAfter: end) {
            // In a real program, timers that are due together race.
            if clock.nextDeadline == clock.now, clock.scheduler.queue.isShuffling { continue }
            settle()
        }
    }

    /// Moves time on from one deadline to the next, while `isNeeded` says so and for at most `limit`.
    func advance(atMost limit: Duration, while isNeeded: () -> Bool = { true }) {
        let end = clock.now.advanced(by: limit)
        settle()
        while isNeeded(), let deadline = clock.nextDeadline {
            advance(by: clock.now.duration(to: min(deadline, end)))
            if deadline > end { return }
        }
    }

    /// Settles now and whenever something arrives, until `isDone`. False if the hang limit passes first.
    nonisolated(nonsending) func wait(until isDone: () -> Bool) async -> Bool {
        await clock.scheduler.activity.wait(atMost: clock.hangLimit) {
            settle()
            return isDone()
        }
    }

    nonisolated(nonsending) func waitOrFail(until condition: () -> Bool, at line: SourceLine) async {
        if await !wait(until: condition) { giveUp(waitingFor: "the condition", at: line) }
    }

    private func reportHang() {
        hasHung = true
        let text = Text.lines(
            ["The store did not settle within \(Text.time(clock.hangLimit)) of real time."],
            Text.section("Running:", runningEffects.map(\.text)),
            ["An effect loops without waiting. Make it sleep on send.clock in each turn."])
        onFailure(text, history.line)
    }

    private static var misuseText: String {
        """
        A store, a middleware context or getState() was used off the store's actor, where a real store traps.
        From another thread, send through store.inbox, context.inbox or send.inbox.
        """
    }
}

extension Harness {
    /// The effects that are running, each with what led to it.
    var runningEffectsText: [String] {
        let effects = runningEffects
        let shown = effects.prefix(5).flatMap {
            Text.section("\($0.text), caused by:", history.chain(to: $0.id))
        }
        return shown + (effects.count > 5 ? ["… and \(effects.count - 5) more"] : [])
    }

    /// Fails the test for a wait that came to nothing.
    func giveUp(waitingFor goal: String, at line: SourceLine) {
        let when =
            Task.isCancelled
            ? "as the test was cancelled" : "after \(Text.time(clock.hangLimit)) of real time"
        let advice =
            clock.nextDeadline == nil
            ? "Check that the work ends, or give the test a TestClock with a longer hangLimit."
            : "Virtual time stands still during a wait. \(nextStepAdvice)"
        let running = Text.section("Running:", runningEffectsText)
        onFailure(Text.lines(["Gave up waiting for \(goal) \(when)."], running, [advice]), line)
    }

    /// Why nothing more has happened, and how to make it.
    var nextStepAdvice: String {
        if let deadline = clock.nextDeadline {
            let wait = Text.time(clock.now.duration(to: deadline))
            return "The next timer is due in \(wait). Call advance(by:) to reach it."
        }
        if runningEffects.isEmpty { return "No effect is running, so nothing more will come by itself." }
        return """
            No timer is pending. If an effect waits for the main actor, a Task or real I/O, \
            use await waitFor(_:) or await wait(until:).
            """
    }
}
