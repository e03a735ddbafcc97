import Sluice

/// Loads one part of the state when the store starts, and saves it after it changes.
///
/// ```swift
/// let reducer = Reducer<App>.all { editing; Reducer.persistence(\.notes) }
/// let pipeline = Pipeline<App> { EditingMiddleware(); PersistenceMiddleware(\.notes, storage: FileStorage(url)) }
/// ```
///
/// Reading, encoding and writing happen off the store's actor. Nothing is written before a load has succeeded, and a
/// failure arrives as a ``PersistenceError`` action. When the store or the instance ends, what is unsaved is written at
/// once. Keep the middleware to await ``flush()`` before the process exits.
public struct PersistenceMiddleware<State, Part: Codable & Equatable & Sendable>: ActionMiddleware,
    MonitoringMiddleware, Sendable
{
    /// Combines an edit that was made during the load, from `initial` to `edited`, with the value that was saved.
    public typealias Merge = @Sendable (_ initial: Part, _ edited: Part, _ saved: Part) -> Part

    private let part: KeyPath<State, Part> & Sendable
    private let name: String
    private let storage: @Sendable (State) -> any PersistenceStorage
    private let migrations: [PersistenceMigration]
    private let delay: Duration
    private let merge: Merge?
    /// Each store or instance has a copy of the middleware with its own keeper. All the copies share the roster.
    private var own = Locked<Keeper<Part>?>(nil)
    private var roster = Roster<Part>(unstarted: nil)

    /// Creates the middleware. The store's reducer needs `Reducer.persistence`, with the same key path.
    ///
    /// - Parameters:
    ///   - part: The part of the state to keep.
    ///   - storage: Where to keep it.
    ///   - migrations: The steps from earlier schemas. The schema's version is 1, or one more than the last step's.
    ///   - delay: The time from the first unsaved edit to the save, on the store's clock. Later edits do not extend it.
    ///   - merge: What to do with an edit made during the load. Without it the saved value wins, and the app is told.
    public init(
        _ part: KeyPath<State, Part> & Sendable, storage: any PersistenceStorage,
        migrations: [PersistenceMigration] = [], delay: Duration = .milliseconds(500),
        merging merge: Merge? = nil
    ) {
        self.init(part, storage: { _ in storage }, migrations: migrations, delay: delay, merging: merge)
        // With a storage for each row, having no instance is no mistake: the list may be empty.
        let reason = "no store has started this middleware"
        roster = Roster(unstarted: PersistenceError(.misconfigured, at: name, reason: reason))
    }

    /// Creates middleware that chooses its storage from the state at the start: a file for each row of a scope.
    public init(
        _ part: KeyPath<State, Part> & Sendable,
        storage: @escaping @Sendable (State) -> any PersistenceStorage,
        migrations: [PersistenceMigration] = [], delay: Duration = .milliseconds(500),
        merging merge: Merge? = nil
    ) {
        self.part = part
        name = Reducer.name(ofPart: part)
        self.storage = storage
        self.migrations = migrations
        self.delay = max(delay, .zero)
        self.merge = merge
    }

    // MARK: Waiting

    /// Returns when the saved value is in the state of every instance, or throws the reason why a load has failed.
    ///
    /// A storage that could not load is tried again in the background, so a later call may succeed.
    /// It throws `CancellationError` if the task is cancelled, or if every instance ends first.
    public func waitUntilLoaded() async throws {
        try await roster.waitUntilLoaded()
    }

    /// Returns when every edit made before the call is in the storage, or throws the reason why it is not.
    ///
    /// It covers every store and instance that uses this middleware, and those that have ended. It waits for their
    /// loads first, and saves all that it can before it throws. An edit that was lost with its instance is thrown
    /// once, or for as long as no instance is left.
    ///
    /// It sends no action: the save that was due anyway reports the failure, if it meets it too.
    public func flush() async throws {
        try await roster.flush()
    }

    // MARK: In the store

    private var keeper: Keeper<Part>? { own.withLock { $0 } }

    /// Returns a copy for one more store or instance. ``flush()`` and ``waitUntilLoaded()`` cover all the copies.
    public func forNewInstance() -> Self {
        var copy = self
        copy.own = Locked(nil)
        return copy
    }

    /// Asks to hear only of its errors.
    public func interest(in messageType: Any.Type) -> MonitorInterest {
        messageType == PersistenceError.self ? .handling : .none
    }

    /// Begins the load, and watches the part.
    public func start(context: MiddlewareContext<State>) {
        let archive = Archive<Part>(storage: storage(context.state), migrations: migrations)
        let keeper = Keeper(initial: context.state[keyPath: part], archive: archive, merge: merge)
        own.withLock { $0 = keeper }
        context.allowUntaken(PersistenceRecovery.self)

        let context = context.detached()
        let watch = Watch(keeper, in: roster, executor: context.taskExecutor)
        watch.subscription = context.subscribe(to: part) { value in
            watch.keeper.note(value)
            scheduleSave(watch.keeper, context)
        }
        // With a capture list the body would leave the store's actor, and its messages would lose their order.
        let name = name
        context.run(.run { send in await keeper.load(part: name, send) })
    }

    /// Merges the loaded value with any edit made meanwhile, and checks that it reaches the state.
    public func handle(action: PersistenceLoad<Part>, context: MiddlewareContext<State>, next: NextAction) {
        guard action.part == name, let keeper else { return next(action) }
        guard keeper.takeDelivery() else {
            let reason = "two middlewares load \(name), and each gets the other's value; give each a Scope"
            context.trigger(keeper.refuse(.misconfigured, because: reason))
            return next(action)
        }
        let before = context.state[keyPath: part]
        let (value, displaced) = keeper.resolve(edited: before, saved: action.value)
        Loading.during {
            next(PersistenceLoad(part: name, value: value, displacedEdit: displaced ? before : nil))
        }
        let after = context.state[keyPath: part]
        // With no reducer for the load, the first edit would replace all that was saved.
        guard isSame(value, before) || !isSame(after, before) else { return }
        keeper.adopt(after, isUnsaved: !isSame(after, action.value))
        if displaced { context.trigger(keeper.displacement) }
        scheduleSave(keeper, context.detached())
    }

    /// Reports its own error as an issue if nothing took it, in every build.
    public func didHandle(
        _ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>
    ) {
        guard outcome == .untaken, let error = message.message as? PersistenceError,
            error.location == keeper?.location
        else { return }
        context.reportIssue("\(error). To tell the user, add a reducer that takes PersistenceError.")
    }

    private func scheduleSave(_ keeper: Keeper<Part>, _ context: MiddlewareContext<State>) {
        guard keeper.beginSaving() else { return }
        let (delay, deadline) = (delay, context.clock.now.advanced(by: delay))
        context.run(.run { send in try await keeper.save(at: deadline, every: delay, send) })
    }

    /// Only the observer holds this, so it is freed when the instance ends, even if the app keeps the middleware.
    private final class Watch {
        let keeper: Keeper<Part>
        var subscription: StateSubscription?
        private let end: () -> Void

        init(_ keeper: Keeper<Part>, in roster: Roster<Part>, executor: (any TaskExecutor)?) {
            self.keeper = keeper
            let number = roster.add(keeper)
            end = { roster.end(number, on: executor) }
        }

        deinit { end() }
    }
}
