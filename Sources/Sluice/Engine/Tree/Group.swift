/// The instances of an optional or a collection, kept in step with the state.
///
/// Around a reducer that can reach its container, it keeps a copy from before and compares the two. The copy also
/// gives a removed instance its last state. Exclusivity is unchecked for the same reason as in ``Engine``.
final class Group: Mount {
    /// Where its container lies in its anchor's state.
    let part: StatePart
    /// Tells views that the ids have changed.
    @exclusivity(unchecked) var signal: Signal?
    /// The ids in order as a view last asked for them, until they change.
    @exclusivity(unchecked) var typedIDs: AnyObject?
    /// The members in order, from when they are asked for until they change.
    @exclusivity(unchecked) private var ordered: [Instance]?
    private let container: Container
    @exclusivity(unchecked) private var members: [RowID: Member] = [:]
    /// The members that have subscribers or scopes, and some that have ended.
    private var observed: [Member] = []
    private var sweeps = SweepSchedule()
    private let before: Snapshot
    /// Whether another group of the same anchor may hold some of the same state.
    @exclusivity(unchecked) private var overlapsSibling = false
    /// How many times it has looked up every id. It is zero until its parent has been installed.
    private var matches = 0
    private var hasRepeatedIDs = false

    init(_ container: Container, at place: Place, in parent: Instance) {
        self.container = container
        part = place.scope.part
        before = Snapshot(ValueType.of(part.type))
        super.init(at: place, in: parent)
    }

    var range: ByteRange { part.range }
    /// Whether editing one of its instances can change nothing else. A setter or a `didSet` can remove or move any.
    var isIndependent: Bool { range.isExact && !overlapsSibling }

    subscript(id: RowID) -> Member? { members[id] }
    /// The instance of an optional or a case.
    var only: Member? { members.first?.value }

    func count(where isCounted: (Member) -> Bool) -> Int { members.values.count(where: isCounted) }

    override var instances: [Instance] {
        if ordered == nil {
            readContainer { ordered = container.uniqueIDs(in: $0).compactMap { members[$0] } }
        }
        return ordered ?? []
    }

    override func appendInstancesByAge(to list: inout [Instance]) {
        // Sorting the members themselves would count a reference for each comparison.
        let numbered = members.values.map { ($0.number, Pinned<Instance>($0)) }
        for (_, member) in numbered.sorted(by: { $0.0 < $1.0 }) { list.append(member.object) }
    }

    func readContainer(_ body: ReadBody) { parent.anchor.readState { part.read($0, body) } }

    func noteOverlap(with other: Group) {
        // An edit inside one case of an enum cannot change another.
        let areCases = container.caseID != nil && other.container.caseID != nil && part == other.part
        guard range.overlaps(other.range), !areCases else { return }
        overlapsSibling = true
        other.overlapsSibling = true
    }

    func observe(_ member: Member) {
        observed.append(member)
        sweep()
    }

    private func sweep() {
        if sweeps.isDue(among: observed.count) { observed.removeAll { !$0.isAlive } }
    }

    override func fill(_ changes: inout InstanceChanges) {
        readContainer { match(from: nil, to: $0, &changes) }
    }

    override func release() {
        (members, observed, ordered) = ([:], [], nil)
        super.release()
    }

    // MARK: Keeping in step

    /// Call it before a reducer, with the state of the anchor.
    func remember(in anchor: UnsafeRawPointer) { part.read(anchor, before.take) }

    /// Call it after that reducer, with the state of the anchor.
    func reconcile(in anchor: UnsafeRawPointer, _ changes: inout InstanceChanges) {
        part.read(anchor) { new in
            // Objects can change while the container's bytes stay the same.
            if container.childType.isObject || !before.isIdentical(to: new) {
                reconcile(from: before.value, to: new, &changes)
            }
        }
        before.clear()
    }

    /// Begins and ends instances to match the container at `new`. There is no `old` after an instance's own edit.
    func reconcile(from old: UnsafeRawPointer?, to new: UnsafeRawPointer, _ changes: inout InstanceChanges) {
        guard matches > 0, parent.isAlive else { return }
        guard let old, !hasRepeatedIDs, !container.childType.isObject,
            let rows = container.changes?(old, new),
            !rows.removed.contains(where: { members[$0]?.newKey != nil })
        else { return match(from: old, to: new, &changes) }
        for id in rows.removed { members[id].map { end($0, lastSeenIn: old, &changes) } }
        for id in rows.inserted where members[id] == nil { begin(id, at: 0, in: new, &changes) }
        guard rows.count == members.count else { return match(from: old, to: new, &changes) }
        if rows.isReordered { noteNewIDs(&changes) }
        for member in rows.edited?.compactMap({ members[$0] }) ?? observed where member.isAlive {
            noteEdit(of: member, nowAt: member.position, from: old, to: new, &changes)
        }
    }

    /// Looks up every id.
    private func match(
        from old: UnsafeRawPointer?, to new: UnsafeRawPointer, _ changes: inout InstanceChanges
    ) {
        matches += 1
        let ids = container.ids(new)
        var unmatched: [Int] = []
        for position in ids.indices {
            let member = members.isEmpty ? nil : members[ids[position]]
            if member?.lastFound == matches { continue }
            if !keep(member, as: ids[position], at: position, from: old, to: new, &changes) {
                unmatched.append(position)
            }
        }
        for member in members.values.filter({ $0.lastFound != matches }).sorted(by: {
            $0.position < $1.position
        }) {
            let position = member.newKey.flatMap { key in
                members[key] == nil ? unmatched.first { ids[$0] == key } : nil
            }
            if let position, keep(member, as: ids[position], at: position, from: old, to: new, &changes) {
                rename(member, to: ids[position], &changes)
            } else {
                end(member, lastSeenIn: old ?? new, &changes)
            }
        }
        members.reserveCapacity(ids.count)
        if container.sort == nil {
            for position in unmatched where members[ids[position]] == nil {
                begin(ids[position], at: position, in: new, &changes)
            }
        } else {
            for id in container.sorted(unmatched.map { ids[$0] }) where members[id] == nil {
                begin(id, at: 0, in: new, &changes)
            }
        }
        if ids.count > members.count && !hasRepeatedIDs {
            changes.issues.append(.duplicateIDs(in: place.name))
        }
        hasRepeatedIDs = ids.count > members.count
    }

    /// Notes that a member is still there, and returns true, unless what has its id is known to be another screen.
    private func keep(
        _ member: Member?, as id: RowID, at position: Int, from old: UnsafeRawPointer?,
        to new: UnsafeRawPointer,
        _ changes: inout InstanceChanges
    ) -> Bool {
        guard let member, member.key.variant == id.variant else { return false }
        var isReplaced = false
        if container.kind != .rows {
            _ = container.read(new, id, position) { new in
                isReplaced = member.constants?.differ(new) == true
                // What its own reducer did to its case is an edit.
                guard let old, !isReplaced, changes.edited(member) == false else { return }
                _ = member.read(in: old) { isReplaced = container.childType.isReplaced($0, by: new) }
            }
        }
        if isReplaced { return false }
        if old != nil || member.position != position {
            noteEdit(of: member, as: id, nowAt: position, from: old, to: new, &changes)
        }
        if member.position != position { noteNewIDs(&changes) }
        member.position = position
        member.lastFound = matches
        member.newKey = nil
        return true
    }

    private func begin(
        _ id: RowID, at position: Int, in storage: UnsafeRawPointer, _ changes: inout InstanceChanges
    ) {
        let member = Member(id, in: container, at: place, beneath: parent, group: self)
        member.position = position
        if container.kind != .rows {
            _ = member.read(in: storage) { member.constants = Constants(of: $0, type: container.childType) }
        }
        members[id] = member
        changes.begun.append((member, lifts))
        noteNewIDs(&changes)
    }

    private func rename(_ member: Member, to id: RowID, _ changes: inout InstanceChanges) {
        members[member.key] = nil
        members[id] = member
        member.key = id
        member.forgetAddress()
        // A view that asked for it by its old id must ask again.
        if let signal = member.sources?.lifetime { changes.signals.append(signal) }
        noteNewIDs(&changes)
    }

    private func end(_ member: Member, lastSeenIn old: UnsafeRawPointer, _ changes: inout InstanceChanges) {
        _ = member.read(in: old) { member.lastState = Snapshot(container.childType, of: $0) }
        members[member.key] = nil
        changes.end(member)
        if member.isObserved { sweep() }
        noteNewIDs(&changes)
    }

    private func noteNewIDs(_ changes: inout InstanceChanges) {
        typedIDs = nil
        ordered = nil
        if let signal, changes.signals.last !== signal { changes.signals.append(signal) }
    }

    /// Has the subscribers of a member told, and reconciles the groups inside it, unless its state is untouched.
    private func noteEdit(
        of member: Member, as id: RowID? = nil, nowAt position: Int, from old: UnsafeRawPointer?,
        to new: UnsafeRawPointer,
        _ changes: inout InstanceChanges
    ) {
        guard member.isObserved else { return }
        let type = container.childType
        _ = container.read(new, id ?? member.key, position) { child in
            let wasThere = member.read(in: old ?? new) { old in
                guard type.isObject || !haveSameBytes(old, child, count: type.size) else { return }
                changes.touched.append(member)
                for group in member.groups {
                    group.part.read(old) { old in
                        group.part.read(child) { group.reconcile(from: old, to: $0, &changes) }
                    }
                }
            }
            if !wasThere { changes.touched.append(member) }
        }
    }
}
