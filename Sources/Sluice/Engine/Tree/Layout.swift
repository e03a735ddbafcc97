/// The shape of the lines of an instance, and the routes worked out for that shape so far.
///
/// A line of middleware can vary by instance. Rows that have the same shape share a layout, so a route is worked out
/// once for each type, and not once for each row.
final class Layout {
    enum Item: Equatable {
        /// The lines of the mount's lift with this index follow.
        case lift(Int)
        case reducer(PlacedReducer)
        /// Stands for `stages[index]` of the instance.
        case stage(index: Int, Signature)
        case monitor
        /// Cases of an enum that have one type of payload share a place, but not their routes.
        case enumCase(UInt)
        /// Where the lines of a child's lift go.
        case child(place: Int, lift: Int)
    }

    private struct RouteKey: Hashable {
        let type: ObjectIdentifier
        let kind: MessageKind
        let reach: Reach
    }

    let items: [Item]
    /// The layout of the instance above.
    let parent: ObjectIdentifier?
    @exclusivity(unchecked) private var eventRoutes = TypeTable<Route>()
    @exclusivity(unchecked) private var actionRoutes = TypeTable<Route>()
    /// The routes of broadcasts and of messages that were sent down.
    private var otherRoutes: [RouteKey: Route] = [:]

    init(_ items: [Item], beneath parent: ObjectIdentifier?) {
        self.items = items
        self.parent = parent
    }

    @inline(__always) func knownRoute(kind: MessageKind, type: Any.Type) -> Pinned<Route>? {
        kind == .event ? eventRoutes[type] : actionRoutes[type]
    }

    @inline(never)
    func findOrAddRoute(for message: Message, type: Any.Type, reach: Reach, from sender: Instance) -> Pinned<
        Route
    > {
        let key = RouteKey(type: ObjectIdentifier(type), kind: message.kind, reach: reach)
        if let route = otherRoutes[key] { return Pinned(route) }
        let planner = RoutePlanner(for: message, reach: reach, from: sender)
        let route = Route(planner)
        // Only once the route is stored, since the handler of a warning can send messages.
        defer { sender.engine.issues.warn(about: type, planner.shadowing()) }
        guard reach.isDefault else {
            otherRoutes[key] = route
            return Pinned(route)
        }
        return message.kind == .event
            ? eventRoutes.insert(route, for: type) : actionRoutes.insert(route, for: type)
    }
}

extension Layout.Item {
    var signature: Signature? {
        switch self {
        case .reducer(let reducer): reducer.signature
        case .stage(_, let signature): signature
        case .lift, .monitor, .enumCase, .child: nil
        }
    }
}

extension PlacedReducer: Equatable {
    static func == (lhs: PlacedReducer, rhs: PlacedReducer) -> Bool { lhs === rhs }
}
