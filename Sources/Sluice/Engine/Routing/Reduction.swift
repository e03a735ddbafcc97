/// The end of an action's route: it runs the reducers, keeps the instances in step, and tells the subscribers.
///
/// What it needs of the root, which is the same for every sender, is worked out once and kept until the root changes.
/// Exclusivity is unchecked for the same reason as in ``Engine``.
final class Reduction {
    private final class Step {
        let reducer: PlacedReducer
        /// The depth of the anchor whose state it changes, and that of the instance that it hears if it has `from:`.
        let anchorDepth: Int
        let sourceDepth: Int?
        /// These repeat the reducer's own, to save counting references. A reducer that is behind a getter, or hears a
        /// scope, has no offset.
        let apply: ReducerLine.Apply
        let offset: Int?
        /// For a step at the root: the groups that it can change.
        @exclusivity(unchecked) var rootGroups: [Group] = []

        init(_ reducer: PlacedReducer, in owner: Instance, sourceDepth: Int?) {
            self.reducer = reducer
            self.sourceDepth = sourceDepth
            anchorDepth = owner.anchor.depth
            apply = reducer.apply
            offset = reducer.part.accessors == nil && sourceDepth == nil ? reducer.part.offset : nil
        }
    }

    private let steps: PinnedList<Step>
    private let root: Pinned<Instance>
    private let state: Pinned<StateStorage>
    private let isMonitored: Bool
    private let isDismissal: Bool
    /// What the reducers may write in each anchor from the sender's up to the root.
    private let written: [[ByteRange]]
    /// Whether the sender is part of the root's own state, and no reducer can begin or end an instance.
    @exclusivity(unchecked) private var isSimple = false
    @exclusivity(unchecked) private var rootSubscribers = PinnedList<Subscriber>()
    @exclusivity(unchecked) private var rootVersion: UInt32?

    init(
        _ reducers: [RoutePlanner.Candidate], type: Any.Type, interest: MonitorInterest, from sender: Instance
    ) {
        isDismissal = type == DismissalAction.self
        var steps = reducers.compactMap { line in
            line.reducer.map { Step($0, in: sender.ancestor(at: line.depth), sourceDepth: line.sourceDepth) }
        }
        if isDismissal, let removal = Self.removal(of: sender) { steps.append(removal) }
        let anchors = sender.lineage.filter(\.isAnchor)
        written = anchors.indices.map { index in
            steps.compactMap { step in
                if step.anchorDepth == anchors[index].depth { return step.reducer.part.range }
                return step.anchorDepth > anchors[index].depth
                    ? anchors[index - 1].place.scope.part.range : nil
            }
        }
        self.steps = PinnedList(steps)
        root = Pinned(anchors[anchors.count - 1])
        state = Pinned(sender.engine.state)
        isMonitored = interest == .reducing
    }

    /// The store's own reducer of a ``DismissalAction``.
    private static func removal(of sender: Instance) -> Step? {
        guard let member = sender.dismissible, let parent = member.parent,
            let remove = member.place.scope.container?.remove
        else { return nil }
        let line = ReducerLine(of: DismissalAction.self, from: nil, at: CallSite()) {
            [remove = ActorBound(remove)] storage, _, member in
            if let member = member as? Member, member.isAlive {
                remove.value(storage, member.id, member.sparedScreens ?? 0)
            }
        }
        return Step(PlacedReducer(line, at: member.place.scope.part), in: parent, sourceDepth: member.depth)
    }

    var hasReducers: Bool { !steps.objects.isEmpty }

    func reduce(_ action: any ActionProtocol, from sender: Instance) {
        refresh(for: sender)
        guard isSimple else { return reduceWithInstances(action, from: sender) }
        if isMonitored {
            monitoring(action, from: sender) { reduceAtRoot(action, from: sender) }
        } else {
            reduceAtRoot(action, from: sender)
        }
        refresh(for: sender)
        rootSubscribers.walk { $0.notify() }
    }

    @inline(__always) private func reduceAtRoot(_ action: any ActionProtocol, from sender: Instance) {
        state.use { storage in
            storage.modify { state in
                steps.walk { step in
                    guard let offset = step.offset else { return run(step, action, from: sender, on: state) }
                    step.apply(state + offset, action, nil)
                }
            }
        }
    }

    @inline(never)
    private func run(
        _ step: Step, _ action: any ActionProtocol, from sender: Instance, on state: UnsafeMutableRawPointer
    ) {
        step.reducer.run(onAnchor: state, action, source: step.sourceDepth.map(sender.ancestor))
    }

    @inline(never) private func reduceWithInstances(_ action: any ActionProtocol, from sender: Instance) {
        let engine = sender.engine
        // Asked before the reducers run, since they can replace the sender themselves.
        let isSenderReplaced =
            engine.replayed?.isSenderReplaced
            ?? (!sender.isAlive
                && steps.objects.contains {
                    $0.sourceDepth.map(sender.ancestor)?.hidesMessages(of: sender) == true
                })
        var changes = InstanceChanges()
        monitoring(action, from: sender, isSenderReplaced: isSenderReplaced) {
            runSteps(action, from: sender, isSenderReplaced: isSenderReplaced, &changes)
        }
        // Chosen before new middleware starts: what subscribes in `start` already has this state.
        refresh(for: sender)
        let scoped = scopedSubscribers(from: sender, touched: changes.touched)
        if changes.needsApplying { changes.apply(in: engine) }
        if scoped.isEmpty {
            rootSubscribers.walk { $0.notify() }
        } else {
            Subscriber.notify(rootSubscribers.objects, and: scoped)
        }
        if isDismissal && sender.dismissible == nil {
            engine.issues.report(.nothingToDismiss(at: sender.address, cause: engine.current))
        }
    }

    private func runSteps(
        _ action: any ActionProtocol, from sender: Instance, isSenderReplaced: Bool,
        _ changes: inout InstanceChanges
    ) {
        // A replay knows the sender only by its address, where it finds the successor.
        let replacedDepth = sender.engine.replayed?.replacedDepth ?? .max
        steps.walk { step in
            let anchor = sender.ancestor(at: step.anchorDepth)
            guard anchor.isAlive, step.anchorDepth < replacedDepth else { return }
            if isSenderReplaced && step.sourceDepth != nil { return }
            let groups =
                step.anchorDepth == 0 ? step.rootGroups : anchor.groups(overlapping: step.reducer.part.range)
            let source = step.sourceDepth.map(sender.ancestor)
            changes.modify(anchor) { $0.run(step.reducer, on: $1, action, source: source, exposing: groups) }
        }
    }

    /// Calls `reduce`, and tells any monitors before and after.
    @inline(never) private func monitoring(
        _ action: any ActionProtocol, from sender: Instance, isSenderReplaced: Bool = false,
        _ reduce: () -> Void
    ) {
        guard isMonitored else { return reduce() }
        var record = sender.engine.router.record(of: action, kind: .action, from: sender)
        record.delivery.isSenderReplaced = isSenderReplaced
        if !sender.isAlive { record.delivery.replacedDepth = replacedDepth(of: sender) }
        if isDismissal { record.delivery.sparedScreens = sender.dismissible?.sparedScreens }
        sender.tellMonitors { $0.willReduce(record, from: sender) }
        // A monitor can read a scope for the first time, which adds a group.
        refresh(for: sender)
        reduce()
        sender.tellMonitors { $0.didReduce(record, from: sender) }
    }

    /// The depth of the highest instance of an ended sender that has a successor, if that has any of the reducers.
    private func replacedDepth(of sender: Instance) -> Int? {
        guard let depth = sender.lineage.reversed().first(where: \.isReplaced)?.depth else { return nil }
        return steps.objects.contains { $0.anchorDepth >= depth } ? depth : nil
    }

    /// The subscribers beneath the root that can have something new to see.
    private func scopedSubscribers(from sender: Instance, touched: [Instance]) -> [Subscriber] {
        var subscribers: [Subscriber] = []
        for anchor in touched { subscribers += anchor.subscribers.all }
        var (anchor, index) = (sender.anchor, 0)
        while let parent = anchor.parent {
            for subscriber in anchor.subscribers.all
            where subscriber.isAffected(by: written[index], from: sender) {
                subscribers.append(subscriber)
            }
            (anchor, index) = (parent.anchor, index + 1)
        }
        return subscribers
    }

    @inline(__always) private func refresh(for sender: Instance) {
        if rootVersion != root.object.subscribers.version { chooseAtRoot(for: sender) }
    }

    @inline(never) private func chooseAtRoot(for sender: Instance) {
        let root = root.object
        rootSubscribers = PinnedList(
            root.subscribers.all.filter { $0.isAffected(by: written[written.count - 1], from: sender) })
        for step in steps.objects where step.anchorDepth == 0 {
            step.rootGroups = root.groups(overlapping: step.reducer.part.range)
        }
        isSimple =
            written.count == 1 && !isDismissal && steps.objects.allSatisfy(\.rootGroups.isEmpty)
        rootVersion = root.subscribers.version
    }
}
