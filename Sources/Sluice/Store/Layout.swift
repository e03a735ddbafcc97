/// The middleware that messages from one instance go through, in order, and the routes worked out for it so far.
///
/// Rows whose pipelines have the same shape share a layout, so a route is worked out once per type, not once per row.
final class Layout {
    /// A place in a pipeline.
    enum Slot: Equatable {
        /// `stages[index]` of the instance at `depth`, which handles `type`.
        case stage(depth: Int, index: Int, kind: MessageKind, type: ObjectIdentifier)
        /// Where the middleware made by one installer of one group of the instance at `depth` stands.
        case opening(depth: Int, group: Int, installer: Int)
        /// A monitor of an instance beneath the root. Each row has its own, so their interest cannot be kept.
        case scopedMonitor
    }

    private struct Child {
        let group: Int
        let key: ScopeKey
        let segments: [[Slot]]
        let layout: Layout
    }

    private let slots: [Slot]
    private var children: [Child] = []
    @exclusivity(unchecked) private var eventRoutes = TypeTable<Route>()
    @exclusivity(unchecked) private var actionRoutes = TypeTable<Route>()

    /// Creates the layout for `instance` and others like it, and reports its middleware that can never be called.
    init(slots: [Slot], for instance: Instance) {
        self.slots = slots
        for stage in instance.stages where !stage.handled.suits(stage.kind) {
            instance.engine.issues.report(
                .unsuitable(
                    stage.handled.type, kind: stage.kind,
                    handler: "The middleware \(MessageName(type: stage.owner))"))
        }
    }

    /// The layout of an instance beneath this one: this pipeline, with the instance's own stages in the openings.
    func child(for instance: Instance, in group: AnyGroup, segments: [[Slot]]) -> Layout {
        let known = children.first {
            $0.group == group.index && $0.segments == segments && $0.key.matches(group.key)
        }
        if let known { return known.layout }
        let filled = slots.flatMap { slot in
            guard case .opening(let depth, let index, let installer) = slot else { return [slot] }
            return depth == instance.depth - 1 && index == group.index ? segments[installer] : []
        }
        let layout = Layout(slots: filled, for: instance)
        children.append(Child(group: group.index, key: group.key, segments: segments, layout: layout))
        return layout
    }

    @inline(__always) func route(for type: Any.Type, kind: MessageKind) -> Pinned<Route>? {
        kind == .event ? eventRoutes[type] : actionRoutes[type]
    }

    @inline(never)
    func addRoute(for message: Any, type: Any.Type, kind: MessageKind, from sender: Instance) -> Pinned<Route>
    {
        let hops = slots.enumerated().compactMap { position, slot -> Route.Hop? in
            guard case .stage(let depth, let index, kind, _) = slot else { return nil }
            let stage = sender.ancestor(at: depth).stages[index]
            guard stage.handled.admits(message) else { return nil }
            return Route.Hop(
                position: position, depth: depth, index: index, isCatchAll: stage.handled.isCatchAll,
                rootStage: depth == 0 ? Pinned(stage) : nil)
        }
        let path = sender.address.nodes
        let reducers =
            kind == .action
            ? sender.engine.reducers.filter { $0.handled.admits(message) && $0.scopes.lead(to: path) } : []
        let interests = sender.ancestor(at: 0).monitors.objects.map { $0.interest(in: type) }
        let interest = slots.contains(.scopedMonitor) ? .reducing : interests.max() ?? .none
        let route = Route(type: type, interest: interest, hops: hops, reducers: reducers, depth: sender.depth)
        return kind == .event ? eventRoutes.insert(route, for: type) : actionRoutes.insert(route, for: type)
    }
}
