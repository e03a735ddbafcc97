/// A reducer tied to a store's state, so that the engine can run it without knowing the state's type.
final class BoundReducer {
    let handled: HandledType
    /// The scopes that an action's address must begin with.
    let scopes: [ScopeKey]
    let apply: (any ActionProtocol, _ sender: AddressNode?) -> Void
    /// What it may write in the state of each instance from the root down to its own.
    let footprints: [Footprint]

    init<State>(_ step: ReducerStep<State>, state: UnsafeMutablePointer<State>) {
        handled = step.handled
        scopes = step.scopes
        apply = { [apply = step.apply] in apply(&state.pointee, $0, AddressCursor(sender: $1)) }
        footprints = step.footprints
    }

    /// The depth of the instance whose state it is given, and what it may write there.
    var depth: Int { footprints.count - 1 }
    var footprint: Footprint { footprints[depth] }
}

/// Everything that one type of message meets, so that its cost does not depend on the rest of the app.
final class Route {
    struct Hop {
        /// Its place in the whole pipeline, which is where a replacement of another type goes on from.
        let position: Int
        let depth: Int
        let index: Int
        let isCatchAll: Bool
        /// The stage itself, if it is the root's and so the same for every sender.
        let rootStage: Pinned<Stage>?
    }

    let type: Any.Type
    /// The most that any monitor wants to hear.
    let interest: MonitorInterest
    let hops: ContiguousArray<Hop>
    let reducers: PinnedList<BoundReducer>
    private let lastTakingHop: Int
    /// What the reducers may write, for each depth.
    private let footprints: [[Footprint]]
    @exclusivity(unchecked) private var rootSubscribers = PinnedList<Subscriber>()
    @exclusivity(unchecked) private var rootVersion: UInt32 = 0

    init(type: Any.Type, interest: MonitorInterest, hops: [Hop], reducers: [BoundReducer], depth: Int) {
        self.type = type
        self.interest = interest
        self.hops = ContiguousArray(hops)
        self.reducers = PinnedList(reducers)
        lastTakingHop = reducers.isEmpty ? hops.lastIndex { !$0.isCatchAll } ?? -1 : .max
        footprints = (0...depth).map { depth in
            reducers.filter { $0.depth >= depth }.map { $0.footprints[depth] }
        }
    }

    /// Whether a reducer, or a middleware that names the type, lies at or after `hop`.
    @inline(__always) func isTaken(from hop: Int) -> Bool { hop <= lastTakingHop }

    func firstHop(after position: Int) -> Int { hops.firstIndex { $0.position > position } ?? hops.count }

    @inline(__always) func stage(at hop: Int, for sender: Instance) -> Pinned<Stage> {
        hops[hop].rootStage ?? scopedStage(at: hops[hop], for: sender)
    }

    private func scopedStage(at hop: Hop, for sender: Instance) -> Pinned<Stage> {
        Pinned(sender.ancestor(at: hop.depth).stages[hop.index])
    }

    /// Tells those of the root's subscribers that can have something new to see.
    @inline(__always) func notifySubscribers(ofRoot root: Instance) {
        if rootVersion != root.subscribers.version { chooseSubscribers(ofRoot: root) }
        rootSubscribers.walk { $0.notify() }
    }

    /// All the subscribers that can have something new to see, in the order they subscribed.
    func subscribers(from sender: Instance, touched: [Instance]) -> [Subscriber] {
        var scoped = touched.flatMap(\.subscribers.all)
        var instance = sender
        while let parent = instance.parent {
            scoped += instance.subscribers.affected(by: footprints[instance.depth])
            instance = parent
        }
        if rootVersion != instance.subscribers.version { chooseSubscribers(ofRoot: instance) }
        if scoped.isEmpty { return rootSubscribers.objects }
        let all = (rootSubscribers.objects + scoped).sorted { $0.order < $1.order }
        return all.indices.filter { $0 == 0 || all[$0] !== all[$0 - 1] }.map { all[$0] }
    }

    @inline(never) private func chooseSubscribers(ofRoot root: Instance) {
        rootSubscribers = PinnedList(root.subscribers.affected(by: footprints[0]))
        rootVersion = root.subscribers.version
    }
}
