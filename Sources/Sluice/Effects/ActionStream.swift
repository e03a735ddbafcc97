/// A side effect: a description of work that sends actions, and perhaps events, to a store.
///
/// Nothing runs until a store runs it, and each run is independent. An error ends that run alone and arrives as a
/// ``SideEffectError``, unless it is caught. After a cancel, nothing more from the run is reduced.
///
/// ```swift
/// ActionStream.run { send in await send(SearchAction.found(try await api.search(text))) }
///     .timeout(.seconds(5))
///     .retry(times: 2)
///     .catch { _ in SearchAction.failed }
///     .debounce(id: "search", for: .milliseconds(300))
/// ```
///
/// A policy covers only the stream that it wraps, so it works on one branch of a `merge` or one step of a `concat`.
/// `x.retry(…).queued(id:)` keeps its turn between attempts. In `x.queued(id:).timeout(t)`, the wait for a turn counts
/// towards `t`.
///
/// Ids are shared within one instance. Plain middleware that is lifted by key paths shares its parent's instance, so
/// give each such middleware a private enum for its ids.
public struct ActionStream: Sendable {
    /// The work of ``run(_:)``. It starts on the store's actor.
    public typealias Body = nonisolated(nonsending) @Sendable (Send) async throws -> Void

    /// `Job.make` has a line for each case.
    enum Node: Sendable {
        case messages([EffectMessage])
        case body(Work)
        case listener(ActorBound<ListenerJob.Subscribe>)
        case cancel(EffectID)
        /// Its deadline is fixed when it begins, not when its task gets to run.
        case sleep(Duration)
        case list(StreamList)
        indirect case recovering(ActionStream, Recovery)
        indirect case timed(ActionStream, Duration)
        indirect case keyed(ActionStream, EffectID, Admission)
        indirect case throttled(ActionStream, EffectID, Duration, ThrottleEdges)
        indirect case shared(ActionStream, SharedJob.Key, Any.Type)
    }

    // A struct, because the compiler crashes on a pattern that binds such a closure.
    struct Work: Sendable {
        let body: Body
        /// Whether it is the timer of a policy, and no body of the user's.
        var onlyWaits = false
    }

    enum Recovery: Sendable {
        case report(@Sendable (any Error) -> any ActionProtocol)
        case goOn(@Sendable (any Error) -> ActionStream)
        case retry(Retries)
    }

    let node: Node

    init(_ node: Node) { self.node = node }

    /// The stream that does nothing.
    public static var empty: ActionStream { ActionStream(.messages([])) }

    /// Triggers actions at once, with no task.
    public static func just(_ actions: any ActionProtocol...) -> ActionStream { just(actions) }

    /// Triggers a list of actions at once, with no task.
    public static func just(_ actions: [any ActionProtocol]) -> ActionStream {
        ActionStream(.messages(actions.map(EffectMessage.action)))
    }

    /// Dispatches an event at once, with no task.
    public static func dispatch(_ event: any EventProtocol) -> ActionStream {
        ActionStream(.messages([.event(event)]))
    }

    /// Broadcasts an action at once, as ``MiddlewareContext/broadcast(_:fileID:line:)`` does.
    public static func broadcast(_ action: any ActionProtocol) -> ActionStream {
        ActionStream(.messages([.broadcast(action)]))
    }

    /// Runs asynchronous work, which reaches the store through `send`.
    ///
    /// The body starts on the store's actor, and never inside the call that runs it. Move heavy computation to a
    /// `@concurrent` function. A body that is cancelled before it starts does not start.
    ///
    /// However long it waits to start, it has the task-local values and the priority of the call that ran it. A body
    /// that throws `CancellationError` counts as cancelled. A cancelled body stops only when it notices, as any task
    /// does.
    ///
    /// Swift 6.3 starts a body that has a capture list off the actor. That is safe, but such bodies hop for each send
    /// and may start out of order. It also refuses `await getState()` in a body that is one single expression.
    public static func run(_ body: @escaping Body) -> ActionStream { ActionStream(.body(Work(body: body))) }

    /// Runs streams at the same time, until all have ended. An error in one cancels the others.
    public static func merge(_ streams: ActionStream...) -> ActionStream { merge(streams) }

    /// Runs a list of streams at the same time, until all have ended. An error in one cancels the others.
    public static func merge(_ streams: [ActionStream]) -> ActionStream {
        ActionStream(.list(StreamList(.merge, streams)))
    }

    /// Runs streams one after another. When one fails or is cancelled, those after it do not run.
    public static func concat(_ streams: ActionStream...) -> ActionStream { concat(streams) }

    /// Runs a list of streams one after another. When one fails or is cancelled, those after it do not run.
    public static func concat(_ streams: [ActionStream]) -> ActionStream {
        ActionStream(.list(StreamList(.concat, streams)))
    }

    /// Cancels everything with this id in the same instance: running, waiting its turn, or sent and not yet reduced.
    ///
    /// A stream that begins by cancelling its own id cancels only the others. Later on, as after a `delay` or in a
    /// second attempt under that id, it cancels itself too.
    public static func cancel(id: some Hashable & Sendable) -> ActionStream {
        ActionStream(.cancel(EffectID(id)))
    }

    /// Turns an error into an action. Logs, metrics, traces and recordings still count the run as failed.
    public func `catch`(_ action: @escaping @Sendable (any Error) -> any ActionProtocol) -> ActionStream {
        ActionStream(.recovering(self, .report(action)))
    }

    /// Goes on with another stream after an error. Return ``empty`` to ignore it.
    ///
    /// If that stream ends well, logs, metrics, traces and recordings count the run as finished. A `catch` that returns
    /// its own stream inside a `retry` or another `catch` keeps a little memory for each attempt.
    @_disfavoredOverload
    public func `catch`(_ stream: @escaping @Sendable (any Error) -> ActionStream) -> ActionStream {
        ActionStream(.recovering(self, .goOn(stream)))
    }

    /// Goes on with a body after an error, for a recovery that needs a dependency or shared state.
    @_disfavoredOverload
    public func `catch`(
        _ body: nonisolated(nonsending) @escaping @Sendable (any Error, Send) async throws -> Void
    ) -> ActionStream {
        ActionStream(.recovering(self, .goOn { error in .run { send in try await body(error, send) } }))
    }

    /// The id of the outermost policy, if the stream has one. It may be the user's data, so treat it as a payload.
    public var id: AnyHashable? {
        switch node {
        case .keyed(_, let id, _), .throttled(_, let id, _, _), .cancel(let id): id.base
        case .recovering(let stream, _): stream.id
        case .shared(_, let key, _): key.id.base
        default: nil
        }
    }

    /// The ids of the policies that cover the whole of it.
    var coveringIDs: [EffectID] {
        switch node {
        case .keyed(let stream, let id, _), .throttled(let stream, let id, _, _): [id] + stream.coveringIDs
        case .recovering(let stream, _), .timed(let stream, _): stream.coveringIDs
        default: []
        }
    }

    /// Whether running it is work that a monitor should hear of.
    var isEffect: Bool {
        switch node {
        case .messages(let messages): !messages.isEmpty
        case .cancel: false
        default: true
        }
    }
}

/// What an effect can send.
enum EffectMessage: Sendable {
    case event(any EventProtocol)
    case action(any ActionProtocol)
    case broadcast(any ActionProtocol)
}

/// An id of any type. It is made only from a `Sendable` value, which `AnyHashable` forgets.
struct EffectID: Hashable, @unchecked Sendable {
    let base: AnyHashable

    init(_ id: some Hashable & Sendable) { base = id }
}
