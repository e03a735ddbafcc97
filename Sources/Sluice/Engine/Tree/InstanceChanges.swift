/// Changes the state for the reducers of one action, and gathers what that does to the instances.
///
/// It is acted on after the last reducer, so that none of the user's code sees a half-reduced state.
struct InstanceChanges {
    typealias Body = (inout InstanceChanges, UnsafeMutableRawPointer) -> Void

    var begun: [(instance: Instance, lifts: [Lift])] = []
    private(set) var ended: [Instance] = []
    /// Anchors with subscribers, whose state a reducer from above may have changed.
    var touched: [Instance] = []
    var signals: [Signal] = []
    var issues: [StoreIssue] = []
    /// True inside a container whose setter may still change it. Its group then compares everything afterwards.
    private(set) var isBehindSetter = false
    /// The deepest member whose state is open to its own reducers, or was last.
    private var editor: Pinned<Member>?

    var needsApplying: Bool { !(begun.isEmpty && ended.isEmpty && signals.isEmpty && issues.isEmpty) }

    // MARK: While reducers run

    /// Gives `body` the state of an anchor to change.
    mutating func modify(_ anchor: Instance, _ body: Body) {
        guard let parent = anchor.parent else { return anchor.engine.state.modify { body(&self, $0) } }
        modify(parent.anchor) { changes, state in
            changes.modify(unsafeDowncast(anchor, to: Member.self), in: state, body)
        }
    }

    /// The same for a member, given the state of the anchor above it.
    mutating func modify(_ member: Member, in outer: UnsafeMutableRawPointer, _ body: Body) {
        guard let group = member.group else { return }
        if group.isIndependent || isBehindSetter { return edit(member, of: group, in: outer, body) }
        keepingInStep(group.parent.anchor.groups(overlapping: group.range), in: outer) { changes, outer in
            changes.isBehindSetter = true
            changes.edit(member, of: group, in: outer, body)
            changes.isBehindSetter = false
        }
        editor = nil
    }

    private mutating func edit(
        _ member: Member, of group: Group, in outer: UnsafeMutableRawPointer, _ body: Body
    ) {
        group.part.modify(outer) { storage in
            var position = member.position
            var isReplaced = false
            var before: Snapshot?
            if isBehindSetter { editor = Pinned(member) }
            let newKey = member.container.modify(storage, member.key, &position) { state in
                // If the screen replaces itself, a save that it has just run must still find its state.
                if member.constants != nil && member.engine.isInThisRound(member.engine.lastRunID) {
                    before = Snapshot(member.container.childType, of: state)
                }
                body(&self, state)
                isReplaced = member.constants?.differ(state) == true
            }
            member.position = position
            guard newKey != nil || isReplaced else { return }
            member.newKey = newKey
            if !isBehindSetter { group.reconcile(from: nil, to: storage, &self) }
            guard !member.isAlive else { return }
            // With no copy, its last state is its successor's, which a subscriber might save as its own.
            if let before { member.lastState = before }
            for subscriber in member.subtree.flatMap(\.subscribers.all) { subscriber.cancel() }
        }
    }

    /// Whether the change that is being looked at was made by the reducers of `member`, or of an instance beneath it.
    func edited(_ member: Member) -> Bool { editor?.object.ancestor(at: member.depth) === member }

    /// Runs `body` on the state of an anchor, and then begins and ends the instances of `groups` to match.
    @inline(__always) mutating func keepingInStep(
        _ groups: [Group], in state: UnsafeMutableRawPointer, _ body: Body
    ) {
        if groups.isEmpty || isBehindSetter { return body(&self, state) }
        for group in groups { group.remember(in: state) }
        body(&self, state)
        for group in groups { group.reconcile(in: state, &self) }
    }

    /// Runs one reducer on the state of its anchor, in which it can change `groups`.
    @inline(__always) mutating func run(
        _ reducer: PlacedReducer, on state: UnsafeMutableRawPointer, _ action: any ActionProtocol,
        source: Instance? = nil, exposing groups: [Group]
    ) {
        keepingInStep(groups, in: state) { reducer.run(onAnchor: $1, action, source: source) }
    }

    /// Marks an instance and everything beneath it as ended. It runs none of the user's code.
    mutating func end(_ instance: Instance) {
        for instance in instance.subtree where instance.isAlive {
            instance.markEnded()
            ended.append(instance)
        }
    }

    // MARK: Afterwards

    /// Begins or ends instances outside any reducer.
    static func perform(in engine: Engine, _ change: (inout InstanceChanges) -> Void) {
        engine.round {
            var changes = InstanceChanges()
            change(&changes)
            changes.apply(in: engine)
        }
    }

    /// Stops what has ended, and then starts what has begun, parents before children.
    mutating func apply(in engine: Engine) {
        for instance in ended { instance.effects?.instanceDidEnd() }
        // The message that ended them may still be on its way through their middleware.
        if !ended.isEmpty { engine.whenIdle { [ended] in for instance in ended { instance.release() } } }
        let starts = installBegun()
        for issue in issues { engine.issues.report(issue) }
        if !starts.isEmpty { start(starts, in: engine) }
        for signal in signals { signal.fire() }
        for instance in ended { instance.sources?.lifetime?.fire() }
    }

    private func start(_ starts: [Installation.Start], in engine: Engine) {
        let wasStarting = exchange(&engine.isStarting, with: true)
        var origin = MessageOrigin(cause: nil, sender: engine.root)
        for (reader, run) in starts {
            MessageOrigin.renew(&origin, cause: engine.current, sender: reader.instance)
            run(reader, origin)
        }
        engine.isStarting = wasStarting
    }

    private mutating func installBegun() -> [Installation.Start] {
        guard let first = begun.first else { return [] }
        var installation = Installation(beginningWith: first.instance)
        var next = 0
        while next < begun.count {
            let (instance, lifts) = begun[next]
            next += 1
            guard instance.isAlive else { continue }
            installation.install(lifts, in: instance)
            for case let mount? in instance.mounts { mount.fill(&self) }
        }
        return installation.starts
    }
}
