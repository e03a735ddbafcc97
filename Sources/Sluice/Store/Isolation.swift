/// Something that belongs to a store's actor, on its way there through code that does not.
///
/// Whoever holds one uses `value` only on that actor.
struct ActorBound<Value>: @unchecked Sendable {
    let value: Value

    init(_ value: Value) { self.value = value }
}

/// The actor that a store belongs to.
///
/// Unchecked for the weak reference, which is written only once. It is weak because the actor usually owns the store.
final class Isolation: @unchecked Sendable {
    private weak var weakActor: (any Actor)?
    /// The main actor is held strongly: a weak reference would slow down every retain of it, in the whole program.
    private let mainActor: (any Actor)?
    private let executor: UnownedSerialExecutor
    private let hasCustomExecutor: Bool
    /// Where tasks run while they are off the actor. Only the test kit sets it.
    let taskExecutor: (any TaskExecutor)?

    init(_ actor: any Actor, taskExecutor: (any TaskExecutor)?) {
        mainActor = actor === MainActor.shared ? actor : nil
        executor = actor.unownedExecutor
        hasCustomExecutor = mainActor == nil && !ExecutorProbe.isDefaultActor(executor)
        self.taskExecutor = taskExecutor
        if mainActor == nil { weakActor = actor }
    }

    var actor: (any Actor)? { mainActor ?? weakActor }

    /// True only on the actor. It can be false there too, in a plain callback on the actor's queue.
    @inline(__always) var isCertainlyCurrent: Bool {
        if !hasCustomExecutor { return ExecutorProbe.isCurrent(executor) }
        // The runtime calls into a custom executor, which may have gone with its actor.
        guard let actor = weakActor else { return false }
        return withExtendedLifetime(actor) { ExecutorProbe.isCurrent(executor) }
    }

    /// Stops the program if the caller is off the actor. Returns false if the actor is gone.
    @inline(__always) func check() -> Bool { isCertainlyCurrent || trapIfOffTheActorAndSuggestTheInbox() }

    /// Starts a body's task on the actor, from the actor. Such tasks begin in the order they were started.
    func start(_ job: BodyJob, on actor: any Actor) -> Task<Void, Never> {
        let job = ActorBound(job)
        if let taskExecutor {
            return Task(executorPreference: taskExecutor) { await BodyJob.perform(job, on: actor) }
        }
        // The cast that `assumeIsolated` makes, without its two allocations. Every way here has checked the actor.
        typealias Start = (isolated any Actor, ActorBound<BodyJob>) -> Task<Void, Never>
        let start: Start = { actor, job in Task { await BodyJob.perform(job, on: actor) } }
        return unsafeBitCast(start, to: ((any Actor, ActorBound<BodyJob>) -> Task<Void, Never>).self)(
            actor, job)
    }

    /// Starts a task on the actor, if that is still there, from anywhere and with none of the caller's task-locals.
    ///
    /// `work` takes the actor rather than being `nonisolated(nonsending)`: Swift 6.3 drops the hop to an actor that
    /// comes straight before a call to such a closure.
    func schedule(_ work: @escaping @Sendable (isolated any Actor) async -> Void) {
        guard let actor else { return }
        Task.detached(executorPreference: taskExecutor) { await work(actor) }
    }

    /// Lets other work have the actor. `Task.yield()` would leave a test's executor.
    nonisolated(nonsending) func yield() async {
        if let taskExecutor {
            await Task.detached(executorPreference: taskExecutor) {}.value
        } else {
            await Task.yield()
        }
    }

    @inline(never) private func trapIfOffTheActorAndSuggestTheInbox() -> Bool {
        let advice = """
            Sluice: a store, a middleware context or getState() was used off the store's actor. \
            From another thread, send through store.inbox, context.inbox or send.inbox.
            """
        guard let actor else { return false }
        // The standard check has the last word, but it stops the program before it prints its message.
        if ExecutorProbe.isCertainlyOff(actor) { Platform.writeToStandardError(advice) }
        actor.preconditionIsolated(advice)
        return true
    }
}

/// Asks whether code is on an executor without stopping the program if it is not, which no public API does yet.
///
/// It calls the runtime function behind `Task.immediate`, looked up by name. Swift 6.0's runtime, which the first releases
/// of iOS 18 and macOS 15 have, lacks that one, and is asked for its current executor instead.
private enum ExecutorProbe {
    private typealias Words = (identity: UInt, implementation: UInt)
    private typealias Function = @convention(c) (UInt, UInt, _ flags: UInt64) -> Bool

    private static let function = Platform.symbol(named: "swift_task_isCurrentExecutorWithFlags")
        .map { unsafeBitCast($0, to: Function.self) }

    /// The function returns two words in two registers, of which this reads the first.
    private static let currentIdentity = Platform.symbol(named: "swift_task_getCurrentExecutor")
        .map { unsafeBitCast($0, to: (@convention(c) () -> UInt).self) }

    @inline(__always) static func isCurrent(_ executor: UnownedSerialExecutor) -> Bool {
        let words = unsafeBitCast(executor, to: Words.self)
        return function?(words.identity, words.implementation, 0) ?? isCurrentOnAnOlderRuntime(words.identity)
    }

    /// Were this always false, a released store would end only later, after its successor had loaded what it saves.
    @inline(never) private static func isCurrentOnAnOlderRuntime(_ identity: UInt) -> Bool {
        if currentIdentity?() == identity { return true }
        // A plain callback on the main queue has no current executor.
        return identity == unsafeBitCast(MainActor.sharedUnownedExecutor, to: Words.self).identity
            && MainQueue.isCurrent
    }

    static func isDefaultActor(_ executor: UnownedSerialExecutor) -> Bool {
        unsafeBitCast(executor, to: Words.self).implementation == 0
    }

    /// Given that `isCurrent` said no. A custom executor may still vouch for the caller, so it is never certain.
    static func isCertainlyOff(_ actor: any Actor) -> Bool {
        if actor === MainActor.shared { return !MainQueue.isCurrent }
        return (function != nil || currentIdentity != nil) && isDefaultActor(actor.unownedExecutor)
    }
}
