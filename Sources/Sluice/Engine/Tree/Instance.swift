/// The effects of one instance. The engine knows nothing more of them.
protocol InstanceEffects: AnyObject {
    /// The instance has ended, and the reducers have finished.
    func instanceDidEnd()
}

/// One living copy of a feature, with its own middleware and effects. The root of a store is one.
///
/// The root, and each instance that can come and go, is an *anchor*. An instance over a property is only a part of its
/// anchor's state, so the anchor holds its subscribers. Exclusivity is unchecked for the same reason as in ``Engine``.
@usableFromInline class Instance {
    final let engine: Engine
    final let parent: Instance?
    final let place: Place
    final let depth: Int
    private final let anchorAbove: Instance?
    /// Higher for an instance that began later.
    final let number = uniqueNumber()
    @exclusivity(unchecked) private(set) final var isAlive = true
    /// Held by its place, and set before the instance handles any message.
    @exclusivity(unchecked) final var layout: Pinned<Layout>?
    @exclusivity(unchecked) final var stages: [Stage] = []
    @exclusivity(unchecked) final var monitors = PinnedList<Monitor>()
    @exclusivity(unchecked) final var subscribers = SubscriberList()
    /// By the index of their place.
    @exclusivity(unchecked) private(set) final var mounts: [Mount?] = []
    /// For an anchor: its groups, and those of the properties inside it.
    @exclusivity(unchecked) private(set) final var groups: [Group] = []
    /// The nearest replaced dependencies and shared state, here or above.
    @exclusivity(unchecked) final var providers: Providers!
    // These are made on first use, since most rows of a long list never need them.
    @exclusivity(unchecked) final var effects: (any InstanceEffects)?
    @exclusivity(unchecked) final var sources: SourceTable?
    /// The copy of its state that `context.state` has lent out.
    @exclusivity(unchecked) final var loan: Snapshot?
    private final var knownAddress: InstanceAddress?
    /// Whatever else must live as long as it does.
    @exclusivity(unchecked) final var kept: [Any] = []
    /// The number of the message that ended it.
    @exclusivity(unchecked) private(set) final var endedBy: Cause.ID = 0
    /// How many of its effects are running on after its end. Nil if none ever did.
    @exclusivity(unchecked) final var remainingEffects: Int32?

    init(at place: Place, beneath parent: Instance?, in engine: Engine) {
        self.engine = engine
        self.parent = parent
        self.place = place
        depth = (parent?.depth ?? -1) + 1
        anchorAbove = place.scope.container == nil ? parent?.anchor : nil
        providers = parent?.providers
    }

    final var anchor: Instance { anchorAbove ?? self }
    final var isAnchor: Bool { anchorAbove == nil }
    /// Where its state lies in its anchor's.
    final var part: StatePart { place.statePart }
    /// This instance and those above it.
    final var lineage: some Sequence<Instance> { sequence(first: self, next: { $0.parent }) }

    // These describe the root and a property. ``Member`` overrides them.

    @usableFromInline var id: RowID { RowID() }
    /// Whether it has ended, and another instance has taken its id.
    var isReplaced: Bool { false }
    /// Reads the state of an anchor, or its last state if it has ended.
    func readState(_ body: ReadBody) { body(engine.state.pointer) }
    /// Whether a scope that is equal to that of its place means this instance, and not one of another case.
    func isCase(of scope: AnyScope) -> Bool { true }
    /// Called when an anchor gets a subscriber or a scope, which a reducer of its parent could affect.
    func needsToHearOfEdits() {}

    /// Whether `from:` must not hear `sender`, at or beneath it, since a handler would take its id for its successor's.
    ///
    /// A screen with no id has no id to mistake, so a save that it left running is still heard.
    final func hidesMessages(of sender: Instance) -> Bool {
        isReplaced && (id.base != nil || sender.remainingEffects == nil)
    }

    /// Whether messages can be sent from it. Every way in from users' code asks this, so it checks the actor too.
    @inline(__always) final func isReachable() -> Bool { engine.checkActor() && isAlive }

    /// This instance or the one above it at `depth`.
    final func ancestor(at depth: Int) -> Instance {
        var instance = self
        while instance.depth > depth, let parent = instance.parent { instance = parent }
        return instance
    }

    /// The instance that its `dismiss` removes.
    final var dismissible: Member? { lineage.first { $0.place.scope.container?.remove != nil } as? Member }

    /// Of the instances from this one up to `listener`, the highest that lies in a scope of that listener.
    final func ancestor(in scope: AnyScope, beneath listener: Instance) -> Instance? {
        var found: Instance?
        var instance = self
        while instance.depth > listener.depth, let parent = instance.parent {
            let own = instance.place.scope
            if parent.anchor === listener.anchor,
                own == scope ? instance.isCase(of: scope) : scope.encloses(own)
            {
                found = instance
            }
            instance = parent
        }
        return instance === listener ? found : nil
    }

    // MARK: Its address

    @inline(__always) final var address: InstanceAddress { knownAddress ?? makeAddress() }

    private final func makeAddress() -> InstanceAddress {
        let path = lineage.reversed().dropFirst()
        let address = InstanceAddress(path.map { InstanceAddress.Step(scope: $0.place.name, id: $0.id.base) })
        knownAddress = address
        return address
    }

    /// Call it when its id has changed.
    final func forgetAddress() {
        for instance in subtree { instance.knownAddress = nil }
    }

    // MARK: Its messages

    /// What a view's `dispatch` does.
    @inline(__always) final func dispatch(
        _ event: any EventProtocol, from site: CallSite, reach: Reach = Reach()
    ) {
        if isReachable() {
            engine.send(event, in: Events.self, from: self, parent: engine.current, site: site, reach: reach)
        }
    }

    /// The message itself is needed only the first time.
    @inline(__always) final func route(
        for message: @autoclosure () -> Message, kind: MessageKind, type: Any.Type, reach: Reach
    ) -> Pinned<Route> {
        layout.unsafelyUnwrapped.use { layout in
            (reach.isDefault ? layout.knownRoute(kind: kind, type: type) : nil)
                ?? layout.findOrAddRoute(for: message(), type: type, reach: reach, from: self)
        }
    }

    final func route(for message: Message, reach: Reach) -> Route {
        route(for: message, kind: message.kind, type: message.type, reach: reach).object
    }

    /// Calls the monitors of this instance and of those above it.
    @inline(__always) final func tellMonitors(_ tell: (Monitor) -> Void) {
        monitors.walk(tell)
        if depth > 0 { tellMonitorsAbove(tell) }
    }

    @inline(never) private final func tellMonitorsAbove(_ tell: (Monitor) -> Void) {
        for instance in lineage.dropFirst() { instance.monitors.walk(tell) }
    }

    // MARK: Its children

    final func mount(at place: Place) -> Mount? { place.index < mounts.count ? mounts[place.index] : nil }

    final func addMount(at place: Place) -> Mount {
        let mount = place.scope.container.map { Group($0, at: place, in: self) } ?? Mount(at: place, in: self)
        while mounts.count <= place.index { mounts.append(nil) }
        mounts[place.index] = mount
        guard let group = mount as? Group else { return mount }
        for other in anchor.groups { group.noteOverlap(with: other) }
        anchor.groups.append(group)
        anchor.subscribers.invalidateRoutes()
        anchor.needsToHearOfEdits()
        return group
    }

    /// The groups of an anchor whose instances a write to `range` can begin or end.
    @inline(__always) final func groups(overlapping range: ByteRange) -> [Group] {
        groups.isEmpty ? [] : groups.filter { $0.range.overlaps(range) }
    }

    /// It and all the instances beneath it, parents first.
    final var subtree: [Instance] {
        var all = [self as Instance]
        var next = 0
        while next < all.count {
            for case let mount? in all[next].mounts { mount.appendInstancesByAge(to: &all) }
            next += 1
        }
        return all
    }

    // MARK: The end

    /// Runs none of the user's code.
    final func markEnded() {
        isAlive = false
        endedBy = engine.current?.id ?? 0
    }

    /// Frees an ended instance's middleware and subscribers, which breaks every cycle through a kept context.
    final func release() {
        // Freeing these can run any deinit, which must not find a property half written.
        for subscriber in subscribers.removeAll() { subscriber.release() }
        for case let mount? in exchange(&mounts, with: []) { mount.release() }
        groups = []
        if sources != nil || !kept.isEmpty {
            withExtendedLifetime((sources.take(), exchange(&kept, with: []))) {}
        }
        // An effect that is running on still sends through its direct line, and its monitors wait for its end.
        guard remainingEffects ?? 0 == 0 else { return }
        withExtendedLifetime(exchange(&stages, with: [])) {}
        if !monitors.objects.isEmpty {
            withExtendedLifetime(exchange(&monitors, with: PinnedList()).objects) {}
        }
    }
}
