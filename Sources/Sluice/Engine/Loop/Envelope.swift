/// A message that waits in a queue, with all that is needed to handle it later.
struct Envelope {
    let message: Message
    let cause: Cause
    let sender: Instance
    let reach: Reach
    let source: MessageSource?
    var link = LoopGuard.Link.first
}

/// How far a message goes from its sender. The default is up to the root.
struct Reach: Hashable {
    /// The depth of the highest instance that may take it.
    private(set) var top: Int32 = 0
    /// How many of the sender's own stages have had it already.
    private(set) var passedStages: Int16 = 0
    private(set) var isBroadcast = false

    @inline(__always) var isDefault: Bool { top == 0 && passedStages == 0 && !isBroadcast }

    /// For a message that `instance`, or a feature beneath it, must take.
    static func within(_ instance: Instance, passedStages: Int = 0) -> Reach {
        Reach(top: Int32(instance.depth), passedStages: Int16(clamping: passedStages))
    }

    static func broadcast(from instance: Instance) -> Reach {
        Reach(top: Int32(instance.depth), isBroadcast: true)
    }

    /// For a message that the feature at `instance` sends to a child.
    static func beneath(_ instance: Instance) -> Reach { Reach(top: Int32(instance.depth + 1)) }

    /// For a message that is sent because of this one, and must not rise further than it.
    var limitOnly: Reach { Reach(top: top) }

    var delivery: ActionDelivery { ActionDelivery(isBroadcast: isBroadcast, top: Int(top)) }
}

/// The piece of an effect that sent a message, as far as the engine needs to know it.
class MessageSource {
    /// The number of the effect's run.
    var effectID: Cause.ID { 0 }
    /// These two become part of each message's ``Cause``.
    final var workNumber: Int16 = 0
    var isFromOutside: Bool { false }
    /// Whether the effect has been cancelled, so that what it has queued must be dropped.
    var isRevoked: Bool { false }
    /// Whether what it sends for an ancestor arrives after its own instance has ended.
    var outlivesInstance: Bool { false }
    var hasOriginalEvent: Bool { false }

    /// The event that led to the effect, if it has this number.
    func originalEvent(numbered id: Cause.ID) -> (any EventProtocol)? { nil }
}

extension Reach {
    init(_ delivery: ActionDelivery) {
        self.init(top: Int32(clamping: delivery.top), isBroadcast: delivery.isBroadcast)
    }
}
