/// Middleware that watches the store at work, for logs, metrics, traces and recordings.
///
/// It hears of everything in its own instance and beneath it, wherever it stands in the pipeline, and perhaps before
/// its `start`. It takes no message. Implement the hooks that you need; a store with no such middleware pays nothing.
public protocol MonitoringMiddleware<State>: Middleware {
    /// The state that it reads.
    associatedtype State

    /// The value to install, asked for each time that its pipeline is put into a store or an instance.
    ///
    /// Numbers of messages are unique only within a store. A monitor that keeps notes by them returns a fresh copy, so
    /// that one pipeline can serve many stores.
    func forNewStore() -> Self

    /// A message is about to enter the pipeline.
    func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>)

    /// A message has left the pipeline. For an action, that includes the reducers and the subscribers.
    func didHandle(_ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>)

    /// An action, as the last middleware passed it on, is about to be reduced.
    func willReduce(_ action: MessageRecord, context: MiddlewareContext<State>)

    /// The reducers have run. The context has the new state, and the subscribers have not yet been told.
    func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>)

    /// A queued message was thrown away without being handled.
    func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>)

    /// An effect is about to run. ``ActionStream/empty`` and ``ActionStream/cancel(id:)`` do not count as effects.
    func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>)

    /// An effect has ended. Every effect that started does, at the latest when its instance or the store ends.
    func effectDidEnd(_ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>)

    /// One of an effect's bodies is about to get its task. Call `start` inside `withValue` to give it a task-local.
    func startTask(for effect: EffectRecord, start: () -> Void)
}

extension MonitoringMiddleware {
    /// Returns itself.
    public func forNewStore() -> Self { self }
    /// Does nothing.
    public func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {}
    /// Does nothing.
    public func didHandle(
        _ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>
    ) {}
    /// Does nothing.
    public func willReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {}
    /// Does nothing.
    public func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {}
    /// Does nothing.
    public func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {}
    /// Does nothing.
    public func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {}
    /// Does nothing.
    public func effectDidEnd(
        _ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>
    ) {}
    /// Calls `start`.
    public func startTask(for effect: EffectRecord, start: () -> Void) { start() }
}

/// A message, as a ``MonitoringMiddleware`` hears of it.
public struct MessageRecord: Sendable {
    /// The event or the action.
    public let message: any Sendable
    /// Which of the two it is.
    public let kind: MessageKind
    /// Why it was sent.
    public let cause: Cause
    /// The instance that sent it.
    public let address: Address
    /// How many other messages were waiting.
    public let queueDepth: Int
}

/// What became of a message that entered the pipeline.
public enum MessageOutcome: Sendable {
    /// It, or a replacement, went all the way through.
    case passedThrough
    /// Middleware did not pass it on.
    case stopped
    /// It went all the way through, and nothing took it.
    case untaken
}

/// Why a queued message was not handled. Later releases may add reasons.
public struct DropReason: Hashable, Sendable, CustomStringConvertible {
    /// The name of the reason.
    public let description: String

    /// The instance that sent it, or the store, has ended.
    public static let instanceEnded = DropReason(description: "instanceEnded")
    /// The effect that sent it has been cancelled.
    public static let effectCancelled = DropReason(description: "effectCancelled")
    /// Its chain passed the store's ``ChainLimits``.
    public static let loopStopped = DropReason(description: "loopStopped")
}

/// One run of an effect, as a ``MonitoringMiddleware`` hears of it.
public struct EffectRecord: Sendable {
    /// The number of the run, which its messages carry as ``Cause/effect``.
    public let id: Cause.ID
    /// The cause of the message that ran it, if a message did.
    public let cause: Cause?
    /// The call to `run`.
    public let site: CallSite
    /// The instance that it runs in.
    public let address: Address
    /// What is being run.
    public let stream: ActionStream
}

/// How an effect ended.
public enum EffectOutcome: Sendable {
    /// It came to its end.
    case finished
    /// It was cancelled, superseded or turned away by a policy.
    case cancelled
    /// It threw an error that nothing in the stream caught.
    case failed(any Error)
}
