/// Applies the routing rule to one type of message from one sender, for reducers and middleware together.
///
/// **A message is taken by the nearest feature that handles its type, from its sender upwards, and by no other.** Its
/// answer serves every sender with the same layout.
struct RoutePlanner {
    /// A reducer or a middleware that names the type of the message, on the way from the root to the sender.
    struct Candidate {
        /// Its place in the written order.
        let position: Int
        let depth: Int
        let signature: Signature
        /// The depth of the instance that it hears, if it has `from:`.
        let sourceDepth: Int?
        /// Nil for middleware, which has an index among its instance's stages instead.
        var reducer: PlacedReducer?
        var stage = 0

        /// Middleware of a protocol takes nothing, and so hears a message in every ancestor.
        var isListener: Bool { reducer == nil && sourceDepth == nil && !signature.handled.isConcrete }
    }

    let message: Message
    let reach: Reach
    let sender: Instance
    /// The instances from the root down to the sender.
    private let path: [Instance]
    /// In their written order.
    private var candidates: [Candidate] = []
    /// The depth of the feature that takes the message, and those of the nearest with `from:` handlers for it.
    private(set) var taker: Int?
    private(set) var nearestFrom: Int?
    private var nearestReducerFrom: Int?

    init(for message: Message, reach: Reach, from sender: Instance) {
        self.message = message
        self.reach = reach
        self.sender = sender
        path = sender.lineage.reversed()
        findCandidates()
        // Middleware takes an action only if no reducer does, so that a replay needs only reducers.
        taker = nearest { $0.reducer != nil } ?? nearest { !$0.isListener }
        nearestFrom = nearest { $0.sourceDepth != nil }
        nearestReducerFrom = nearest { $0.sourceDepth != nil && $0.reducer != nil }
    }

    private func nearest(where isWanted: (Candidate) -> Bool) -> Int? {
        var depth = -1
        for candidate in candidates where isWanted(candidate) { depth = max(depth, candidate.depth) }
        return depth >= reach.top ? depth : nil
    }

    /// The rule.
    private func getsMessage(_ candidate: Candidate) -> Bool {
        guard candidate.sourceDepth != nil else {
            return candidate.isListener || candidate.depth >= taker ?? .max
        }
        return candidate.depth == (candidate.reducer == nil ? nearestFrom : nearestReducerFrom)
    }

    /// Goes through the lines of all the instances on the path, with each child's at the line where it was lifted.
    private mutating func findCandidates() {
        let value = message.value
        var position = 0
        var unread = [(depth: 0, items: items(at: 0).dropFirst())]
        while let depth = unread.last?.depth {
            switch unread[unread.count - 1].items.popFirst() {
            case nil, .lift: unread.removeLast()
            case .child(let place, let lift):
                guard depth < sender.depth, path[depth + 1].place.index == place else { continue }
                unread.append((depth + 1, items(at: depth + 1).drop { $0 != .lift(lift) }.dropFirst()))
            case let item?:
                position += 1
                guard let signature = item.signature, signature.kind == message.kind,
                    signature.handled.admits(value)
                else { continue }
                add(item, signature, at: position, depth: depth)
            }
        }
    }

    private func items(at depth: Int) -> ArraySlice<Layout.Item> {
        path[depth].layout?.object.items[...] ?? []
    }

    private mutating func add(_ item: Layout.Item, _ signature: Signature, at position: Int, depth: Int) {
        let source = signature.source.flatMap { sender.ancestor(in: $0, beneath: path[depth]) }
        guard signature.source == nil ? !guardsOuterScreen(signature, at: depth) : source != nil else {
            return
        }
        var candidate = Candidate(
            position: position, depth: depth, signature: signature, sourceDepth: source?.depth)
        if case .reducer(let reducer) = item { candidate.reducer = reducer }
        if case .stage(let index, _) = item {
            if depth == sender.depth && index < reach.passedStages { return }
            candidate.stage = index
        }
        candidates.append(candidate)
    }

    /// Whether a handler would mistake the dismissal of a screen inside its own for its own. A tested feature may be one.
    private func guardsOuterScreen(_ signature: Signature, at depth: Int) -> Bool {
        signature.handled.type == DismissEvent.self && depth < sender.dismissible?.depth ?? 0
            && (path[depth].dismissible != nil || sender.engine.issues.isUnderTest)
    }

    /// The reducers that get the message.
    var reducers: [Candidate] { candidates.filter { $0.reducer != nil && getsMessage($0) } }

    /// The middleware that gets the message.
    var hops: [Route.Hop] {
        candidates.filter { $0.reducer == nil && getsMessage($0) }.map { stage in
            Route.Hop(
                position: stage.position, depth: stage.depth, index: stage.stage,
                isCatchAll: stage.signature.handled.isCatchAll,
                isForwarding: stage.signature.isForwarding,
                rootStage: stage.depth == 0 ? Pinned(path[0].stages[stage.stage]) : nil)
        }
    }

    /// Each row has monitors of its own, so their interest cannot be asked once for all.
    var interest: MonitorInterest {
        path.dropFirst().contains { $0.layout?.object.items.contains(.monitor) == true }
            ? .reducing : path[0].monitors.objects.map { $0.interest(in: message.type) }.max() ?? .none
    }

    /// A warning, if the message is kept from a handler whose author may expect it.
    func shadowing() -> StoreIssue? {
        let own = candidates.filter { !$0.isListener && getsMessage($0) }
        guard let taker, let first = own.first(where: { $0.depth >= taker }), !reach.isBroadcast else {
            return nil
        }
        // Whoever lifts a plain reducer or pipeline may not have had features in mind at all.
        let isPlain = !path[taker].place.lifts.contains(where: \.isFeature)
        let missed = candidates.filter { !getsMessage($0) }.first { other in
            let isLifted = other.reducer.map { $0.part !== path[other.depth].part } ?? false
            let isSameLine = !isLifted && own.contains { $0.signature.author == other.signature.author }
            return isPlain
                || (other.depth >= reach.top && other.sourceDepth == nil && other.signature.handled.isConcrete
                    && !isSameLine)
        }
        return missed.map {
            .shadowing(of: message.type, by: "\(first.signature.author)", beneath: "\($0.signature.author)")
        }
    }
}

extension Signature {
    fileprivate var isForwarding: Bool {
        if case .type(let type) = author { type is any ForwardingMiddleware.Type } else { false }
    }
}
