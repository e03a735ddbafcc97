/// The instances of one scope within one parent instance, kept in step with the state.
class AnyGroup {
    final let key: ScopeKey
    /// Where the scope's container lies in the parent's state.
    final let footprint: Footprint
    /// Its place among its parent's groups.
    final let index: Int
    /// The instances that have subscribers or scopes of their own.
    final var attended: [Instance] = []
    /// Whether another group of the same parent may hold some of the same state.
    final var overlapsSibling = false
    /// Tells views that the ids have changed.
    final var signal: Signal?

    init(key: ScopeKey, footprint: Footprint, index: Int) {
        self.key = key
        self.footprint = footprint
        self.index = index
    }

    /// The instances, in the order of the state.
    var instances: [Instance] { [] }

    /// Keeps the container as it is before a reducer has it, so that a removed instance has a last state.
    func remember() {}

    /// Begins and ends instances to match the state.
    func reconcile(_ turnover: inout Turnover) {}

    /// Reconciles if `instance` is no longer in the state, because its own reducer changed its id.
    func verify(_ instance: Instance, _ turnover: inout Turnover) {}

    /// Gives a new instance its middleware and scopes.
    func install(_ instance: Instance, starts: inout [() -> Void]) {}

    func release() { attended = [] }
}

final class Group<Child, ID: Hashable & Sendable>: AnyGroup {
    /// One for each reducer and each pipeline that was lifted by this scope.
    var installers: [(Vantage<Child>, inout Installation) -> Void] = []
    /// The ids as the state lists them, repeats included.
    private(set) var order: [ID] = []
    private var slots: [Member<Child, ID>] = []
    private var membersByID: [ID: Member<Child, ID>] = [:]
    private var stamp: UInt64?
    private var remembered: Members<Child, ID>?

    private let parent: Instance
    private let canEnd: Bool
    private let eraseID: (ID) -> (any Hashable)?
    private let read: (ID, Int) -> Child?
    private let members: () -> Members<Child, ID>

    init<Parent>(_ scope: Scope<Parent, Child, ID>, key: ScopeKey, in vantage: Vantage<Parent>) {
        parent = vantage.instance
        canEnd = scope.canEnd
        eraseID = scope.eraseID
        read = { [read = scope.read] id, position in vantage.withState { read($0, id, position) } }
        members = { [members = scope.members] in vantage.withState(members) }
        super.init(key: key, footprint: scope.narrow(vantage.footprint), index: parent.groups.count)
    }

    override var instances: [Instance] { uniqueMembers }

    /// Each instance once, where it first stands.
    var uniqueMembers: [Member<Child, ID>] {
        slots.count == membersByID.count
            ? slots : slots.enumerated().filter { $1.node?.position == $0 }.map(\.element)
    }

    var uniqueIDs: [ID] { slots.count == membersByID.count ? order : order.withoutRepeats }

    subscript(id: ID) -> Member<Child, ID>? { membersByID[id] }

    override func remember() {
        if canEnd { remembered = members() }
        for instance in attended {
            for group in instance.groups { group.remember() }
        }
    }

    override func reconcile(_ turnover: inout Turnover) {
        let before = remembered.take()
        guard parent.isAlive else { return }
        turnover.touched += attended
        if canEnd || order.isEmpty { match(members(), before: before, &turnover) }
        for instance in attended {
            for group in instance.groups { group.reconcile(&turnover) }
        }
    }

    override func verify(_ instance: Instance, _ turnover: inout Turnover) {
        let member = unsafeDowncast(instance, to: Member<Child, ID>.self)
        guard canEnd, slots.count > membersByID.count || read(member.id, member.node?.position ?? 0) == nil
        else { return }
        let endedEarlier = turnover.ended.count
        remember()
        reconcile(&turnover)
        // What they would be told is their successor's state, which a subscriber might save as its own.
        let subscribers = turnover.ended[endedEarlier...].flatMap(\.subscribers.all)
        for subscriber in subscribers where !subscriber.isForViews { subscriber.cancel() }
    }

    override func install(_ instance: Instance, starts: inout [() -> Void]) {
        guard let vantage = (instance as? Member<Child, ID>)?.vantage else { return }
        var installation = Installation(depth: instance.depth)
        let segments = installers.map { install in
            install(vantage, &installation)
            return exchange(&installation.slots, with: [])
        }
        installation.finish(instance, starts: &starts)
        instance.layout = parent.layout?.use { Pinned($0.child(for: instance, in: self, segments: segments)) }
    }

    override func release() {
        (installers, slots, membersByID, remembered) = ([], [], [:], nil)
        super.release()
    }

    private func match(_ now: Members<Child, ID>, before: Members<Child, ID>?, _ turnover: inout Turnover) {
        if let stamp, stamp == now.stamp { return }
        stamp = now.stamp
        let ids = now.ids()
        // Only what lies between an unchanged start and an unchanged end is looked up, so an append hashes one id.
        let start = zip(order, ids).prefix { $0 == $1 }.count
        if start == order.count && start == ids.count { return }
        let end = zip(order[start...].reversed(), ids[start...].reversed()).prefix { $0 == $1 }.count

        let gone = Array(slots[start..<slots.count - end])
        for member in gone { member.occurrences -= 1 }
        let hadRepeats = slots.count > membersByID.count
        slots.replaceSubrange(
            start..<slots.count - end, with: ids[start..<ids.count - end].map { seat($0, &turnover) })
        order = ids
        for member in gone where member.occurrences == 0 && member.isAlive {
            if let last = (before ?? now).child(member.id, member.node?.position ?? 0) {
                member.vantage?.freeze(last)
            }
            membersByID[member.id] = nil
            member.end(listingIn: &turnover.ended)
        }
        attended.removeAll { !$0.isAlive }

        let hasRepeats = slots.count > membersByID.count
        if hasRepeats && !hadRepeats { turnover.repeatedIDs.append(key) }
        // Backwards, so that a repeated id is left with its first position.
        for index in ((hasRepeats || hadRepeats ? 0 : start)..<slots.count).reversed() {
            slots[index].node?.position = index
        }
        if let signal { turnover.signals.append(signal) }
    }

    /// The instance for one more occurrence of `id`, begun if there was none.
    private func seat(_ id: ID, _ turnover: inout Turnover) -> Member<Child, ID> {
        if let member = membersByID[id] {
            member.occurrences += 1
            return member
        }
        let node = AddressNode(parent: parent.node, scope: .live(key), id: eraseID(id))
        let member = Member<Child, ID>(id: id, parent: parent, node: node)
        member.occurrences = 1
        member.group = self
        member.vantage = Vantage(instance: member) { [self] in
            guard let child = read(id, node.position) ?? members().child(id, node.position) else {
                preconditionFailure(
                    "Sluice: the state of \(key.name) was changed by something other than a reducer.")
            }
            return child
        }
        membersByID[id] = member
        turnover.begun.append(member)
        return member
    }
}
