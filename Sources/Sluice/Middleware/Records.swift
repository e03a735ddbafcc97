/// A message, as a ``MonitoringMiddleware`` hears of it.
public struct MessageRecord: Sendable {
    /// The event or the action.
    public let message: any Sendable
    /// Which of the two it is.
    public let kind: MessageKind
    /// Why it was sent.
    public let cause: Cause
    /// The instance that sent it.
    public let address: InstanceAddress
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
    public let address: InstanceAddress
    /// What is being run.
    public let stream: ActionStream
}

/// How an effect ended.
public enum EffectOutcome: Sendable {
    /// It came to its end.
    case finished
    /// It was cancelled, superseded or turned away by a policy.
    case cancelled
    /// It threw an error that nothing caught, or that a `catch` turned into an action.
    case failed(any Error)
}

/// How much a ``MonitoringMiddleware`` needs to hear of a type of message. Drops and effects are always told.
public enum MonitorInterest: Comparable, Sendable {
    /// Nothing.
    case none
    /// `willHandle` and `didHandle`.
    case handling
    /// Those, and `willReduce` and `didReduce`.
    case reducing
}
