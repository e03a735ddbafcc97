/// Everything that one type of message meets from one place, so that its cost does not depend on the rest of the app.
final class Route {
    struct Hop {
        /// Its place in the whole pipeline, which is where a replacement of another type goes on from.
        let position: Int
        let depth: Int
        let index: Int
        let isCatchAll: Bool
        let isForwarding: Bool
        /// The stage itself, if it is the root's and so the same for every sender.
        let rootStage: Pinned<Stage>?
    }

    let type: Any.Type
    /// The most that any monitor wants to hear.
    let interest: MonitorInterest
    let hops: [Hop]
    /// Nil for an event and for a broadcast.
    let reduction: Pinned<Reduction>?
    private let heldReduction: Reduction?
    /// The depth of the feature that takes the message, if it does so even after the sender has ended.
    private let taker: Int?
    /// That of the nearest one with a `from:` handler.
    private let listener: Int?
    private let lastTakingHop: Int
    /// Whether this is an event of a feature under test, which middleware only listens to and a parent would still get.
    let isForMissingParent: Bool
    let isForStore: Bool

    init(_ plan: RoutePlanner) {
        let message = plan.message
        let reach = plan.reach
        let reducers = plan.reducers
        type = message.type
        interest = plan.interest
        hops = plan.hops
        heldReduction =
            message.kind == .event || reach.isBroadcast
            ? nil : Reduction(reducers, type: type, interest: interest, from: plan.sender)
        reduction = heldReduction.map(Pinned.init)
        // What no feature takes goes as far as it may when its sender has ended, and is reported there. But a dismissal
        // that outlived its sender could remove something else.
        let isDismissal = type == DismissEvent.self || type == DismissalAction.self
        taker = isDismissal ? nil : plan.taker ?? Int(reach.top)
        listener = isDismissal ? nil : plan.nearestFrom
        isForStore = type is any StoreEvent.Type
        let isTakenAtEnd = isDismissal || isForStore || reach.isBroadcast || !reducers.isEmpty
        lastTakingHop = isTakenAtEnd ? .max : hops.lastIndex { !$0.isCatchAll } ?? -1
        isForMissingParent =
            plan.sender.engine.issues.isUnderTest && message.kind == .event && !isTakenAtEnd
            && reach.isDefault
            && plan.taker == nil
    }

    /// Whether a reducer, or a middleware that names the type, lies at or after `hop`.
    @inline(__always) func isTaken(from hop: Int) -> Bool { hop <= lastTakingHop }

    func firstHop(after position: Int) -> Int { hops.firstIndex { $0.position > position } ?? hops.count }

    /// Nil if the stage has ended with its instance.
    @inline(__always) func stage(at hop: Int, for sender: Instance) -> Pinned<Stage>? {
        hops[hop].rootStage ?? scopedStage(at: hops[hop], for: sender)
    }

    private func scopedStage(at hop: Hop, for sender: Instance) -> Pinned<Stage>? {
        let owner = sender.ancestor(at: hop.depth)
        return owner.isAlive || (hop.isForwarding && !owner.stages.isEmpty)
            ? Pinned(owner.stages[hop.index]) : nil
    }

    /// Whether the feature that takes the message lives on after `sender`, which has ended. For a sender whose effects
    /// ran on, one that listens will do.
    func outlives(_ sender: Instance) -> Bool {
        let depth = sender.remainingEffects == nil ? taker : listener ?? taker
        return depth.map { sender.ancestor(at: min($0, taker ?? $0)).isAlive } ?? false
    }
}
