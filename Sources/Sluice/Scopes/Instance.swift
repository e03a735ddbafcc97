/// One living copy of a feature, with its own middleware, subscribers and effects. The root of a store is one.
class Instance {
    final let engine: Engine
    final let parent: Instance?
    final let node: AddressNode?
    final let depth: Int
    /// The group that it belongs to, until it ends.
    final var group: AnyGroup?
    @exclusivity(unchecked) private(set) final var isAlive = true
    /// Held by the engine, and set before the instance handles any message.
    @exclusivity(unchecked) final var layout: Pinned<Layout>?
    @exclusivity(unchecked) final var stages: [Stage] = []
    @exclusivity(unchecked) final var monitors = PinnedList<Monitor>()
    /// The scopes directly beneath it.
    @exclusivity(unchecked) private(set) final var groups: [AnyGroup] = []
    @exclusivity(unchecked) final var subscribers = SubscriberList()
    // These two are made on first use, since most rows of a long list never need them.
    @exclusivity(unchecked) private(set) final var effectTable: EffectTable?
    private(set) final var watchers: Watchers?
    private final var isAttended = false
    private final var number = uniqueNumber()

    init(engine: Engine, parent: Instance? = nil, node: AddressNode? = nil) {
        self.engine = engine
        self.parent = parent
        self.node = node
        depth = node?.depth ?? 0
    }

    /// An instance that is only the last state of one that was beneath `parent`.
    convenience init(endedWith parent: Instance, node: AddressNode) {
        self.init(engine: parent.engine, parent: parent, node: node)
        (isAlive, number) = (false, parent.number)
    }

    final var address: InstanceAddress { InstanceAddress(node: node) }
    final var identity: InstanceID { InstanceID(number: number, address: address) }

    @inline(__always)
    final func route(for message: @autoclosure () -> Any, type: Any.Type, kind: MessageKind) -> Pinned<Route>
    {
        layout.unsafelyUnwrapped.use { layout in
            layout.route(for: type, kind: kind)
                ?? layout.addRoute(for: message(), type: type, kind: kind, from: self)
        }
    }

    final var effects: EffectTable {
        if let effectTable { return effectTable }
        let table = EffectTable()
        effectTable = table
        return table
    }

    /// The runs under way in this instance and beneath it.
    final var runs: [Run] {
        (effectTable?.runs ?? []) + groups.flatMap { $0.instances.flatMap(\.runs) }
    }

    /// Whether messages can be sent from it. Every way in from users' code asks this, so it checks the actor too.
    @inline(__always) final func isReachable() -> Bool { engine.checkActor() && isAlive }

    /// This instance or the one above it at `depth`.
    final func ancestor(at depth: Int) -> Instance {
        var instance = self
        while instance.depth > depth, let parent = instance.parent { instance = parent }
        return instance
    }

    final func add(_ group: AnyGroup) {
        for other in groups where other.footprint.overlaps(group.footprint) {
            (other.overlapsSibling, group.overlapsSibling) = (true, true)
        }
        groups.append(group)
        askForAttention()
    }

    final func subscribe(to footprint: Footprint?, _ observer: @escaping () -> Void) -> Subscriber {
        let subscriber = Subscriber(
            of: self, order: engine.nextSubscriberOrder(), footprint: footprint, observer: observer)
        subscribers.append(subscriber)
        askForAttention()
        return subscriber
    }

    final func makeWatchers() -> Watchers {
        let watchers = watchers ?? Watchers()
        self.watchers = watchers
        return watchers
    }

    /// Marks it and everything beneath it as ended, and lists them all. It runs none of the user's code.
    final func end(listingIn ended: inout [Instance]) {
        guard isAlive else { return }
        isAlive = false
        ended.append(self)
        for group in groups {
            for instance in group.instances { instance.end(listingIn: &ended) }
        }
    }

    final func cancelEffects() {
        for run in effectTable?.runs ?? [] { run.cancel() }
    }

    /// Frees an ended instance's middleware and subscribers, which breaks every cycle through a kept context.
    func release() {
        // Freeing these can run any deinit, which must not find a property half written.
        let (groups, subscribers) = (
            exchange(&groups, with: []), exchange(&subscribers, with: SubscriberList())
        )
        let monitors = exchange(&monitors, with: PinnedList())
        let others = (
            exchange(&stages, with: []), monitors.objects, effectTable.take(), watchers.take(), group.take()
        )
        for subscriber in subscribers.all { subscriber.release() }
        for group in groups { group.release() }
        withExtendedLifetime(others) {}
    }

    /// A parent's reducer can change any row, but only those with subscribers or scopes need looking at.
    private func askForAttention() {
        if !exchange(&isAttended, with: true) { group?.attended.append(self) }
    }
}

/// Tells one instance from every other, including a later one with the same id in the state.
public struct InstanceID: Hashable, Sendable {
    fileprivate let number: UInt64
    fileprivate let address: InstanceAddress

    /// Hashes the identity.
    public func hash(into hasher: inout Hasher) { hasher.combine(number) }
}

/// An instance of a scope.
final class Member<Child, ID>: Instance {
    let id: ID
    /// Held only while it lives, since the vantage holds the instance.
    var vantage: Vantage<Child>?
    /// How many elements have its id: more than one is the user's mistake, and none is its end.
    var occurrences = 0

    init(id: ID, parent: Instance, node: AddressNode) {
        self.id = id
        super.init(engine: parent.engine, parent: parent, node: node)
    }

    override func release() {
        vantage = nil
        super.release()
    }
}
