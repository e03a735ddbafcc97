import Sluice

/// Middleware that sends events or actions after a delay or at an interval, on the store's clock.
///
/// ```swift
/// Pipeline<App> {
///     TimerMiddleware(.every(.seconds(30), dispatch: Feed.refresh), while: \.isVisible)
///     Pipeline.on(event: Saved.self) { _, context in
///         context.trigger(TimerAction.start("toast", .once(after: .seconds(3), trigger: Toast.hide)))
///     }
/// }
/// ```
///
/// Any timer middleware serves the ``TimerAction``s of its own instance, and may also have one timer that follows
/// the state. Timers end with their instance. Each tick begins a chain of its own, so `dispatchAndWait` does
/// not wait for a timer, and a tick joins no earlier trace or undo step.
///
/// No tick arrives after a stop or during a pause, and a pause moves every later tick by its length. Starting a name
/// again replaces its timer.
public final class TimerMiddleware<State>: ActionMiddleware {
    private typealias Follow = (Timers, MiddlewareContext<State>) -> StateSubscription

    private let timers = Timers()
    private let follow: Follow?
    private var subscription: StateSubscription?
    private var ownAddress: InstanceAddress?

    private init(follow: Follow?) {
        self.follow = follow
    }

    /// Creates middleware that runs the timers that ``TimerAction``s ask for.
    public convenience init() {
        self.init(follow: nil)
    }

    /// Creates middleware with a timer that starts when `isOn` becomes true, and stops when it becomes false.
    ///
    /// While `isPaused` is true, the timer keeps the time left until its next tick.
    public convenience init(
        _ plan: TimerPlan, while isOn: @escaping (State) -> Bool = { _ in true },
        pausedWhile isPaused: @escaping (State) -> Bool = { _ in false }
    ) {
        self.init(while: isOn, pausedWhile: isPaused, plan: { (_: Bool) in plan })
    }

    /// Creates middleware with a timer that starts when `id` returns a value, starts afresh when that value
    /// changes, and stops when it is `nil` or `false`.
    ///
    /// Use it when the interval or the message depends on the state. While `isPaused` is true, the timer keeps
    /// the time left until its next tick.
    public init<ID: Equatable>(
        while id: @escaping (State) -> ID?, pausedWhile isPaused: @escaping (State) -> Bool = { _ in false },
        plan: @escaping (ID) -> TimerPlan
    ) {
        follow = { timers, context in
            let key = timers.ownKey
            var last: (id: ID?, isPaused: Bool) = (nil, false)
            return context.subscribe { state in
                var wanted = (id: id(state), isPaused: isPaused(state))
                // The compiler takes `while: \.isOn` for an id that is never nil.
                if ID.self == Bool.self && wanted.id as? Bool == false { wanted.id = nil }
                guard wanted.id != last.id || wanted.isPaused != last.isPaused else { return }
                if wanted.id != last.id {
                    timers.stop(key, in: context)
                    if let id = wanted.id { timers.start(key, plan(id), in: context) }
                }
                if wanted.isPaused { timers.pause(key, in: context) } else { timers.resume(key, in: context) }
                last = wanted
            }
        }
    }

    /// Middleware with the same settings and no timers yet.
    public func forNewInstance() -> TimerMiddleware { TimerMiddleware(follow: follow) }

    /// Begins to follow the state, if it has a timer that does.
    public func start(context: MiddlewareContext<State>) {
        ownAddress = context.senderAddress
        subscription = follow?(timers, context)
    }

    /// Carries out an action of this instance, and passes on one that came from beneath it.
    public func handle(action: TimerAction, context: MiddlewareContext<State>, next: NextAction) {
        wasReceived?.withLock { $0 = true }
        guard ownAddress == nil || context.senderAddress == ownAddress else {
            return passOn(action, context, next)
        }
        switch action {
        case .start(let name, let plan): timers.start(.named(name), plan, in: context)
        case .stop(let name): timers.stop(.named(name), in: context)
        case .pause(let name): timers.pause(.named(name), in: context)
        case .resume(let name): timers.resume(.named(name), in: context)
        }
    }

    /// Leaves the action to the timer middleware of the instance that sent it, since only that one's ticks reach it.
    private func passOn(_ action: TimerAction, _ context: MiddlewareContext<State>, _ next: NextAction) {
        let receipt = Locked(false)
        $wasReceived.withValue(receipt) { next(action) }
        if receipt.withLock({ $0 }) { return }
        context.reportIssue(
            "A TimerAction from \(context.senderAddress) found no TimerMiddleware in that instance. "
                + "Add one to the pipeline of its scope.")
    }
}

/// Tells a timer middleware whether another one, later in the pipeline, got the action that it passed on.
@TaskLocal private var wasReceived: Locked<Bool>?
