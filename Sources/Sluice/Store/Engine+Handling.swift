/// What has become of the message being handled.
struct Passage {
    /// Whether it, or a replacement, came out of the last middleware.
    var reachedEnd = false
    /// Whether middleware sent or ran something because of it.
    var isAnswered = false
    /// Whether the issue reporter holds something that came out with nothing having taken it.
    var hasUntaken = false
}

/// The way of one message: through middleware, and for an action on to the reducers and the subscribers.
///
/// Events and actions each have their own few lines, because code generic over the two would double the stack that
/// each middleware takes in a debug build.
extension Engine {
    func handle(_ event: any EventProtocol, type: Any.Type, from sender: Instance) {
        keep(event)
        sender.route(for: event, type: type, kind: .event).use { route in
            handling(event, kind: .event, along: route, from: sender) {
                pass(event, along: route, hop: 0, isTaken: route.isTaken(from: 0), from: sender)
            }
        }
    }

    @inline(__always) func handle(_ action: any ActionProtocol, type: Any.Type, from sender: Instance) {
        sender.route(for: action, type: type, kind: .action).use { route in
            handling(action, kind: .action, along: route, from: sender) {
                pass(action, along: route, hop: 0, isTaken: route.isTaken(from: 0), from: sender)
            }
        }
    }

    @inline(__always)
    private func handling(
        _ message: @autoclosure () -> any Sendable, kind: MessageKind, along route: Route,
        from sender: Instance,
        _ body: () -> Void
    ) {
        passage = Passage()
        if route.interest != .none { return monitoring(message(), kind: kind, from: sender, body) }
        body()
        if passage.hasUntaken, conclude() == .untaken { reportUntaken(message(), kind: kind, from: sender) }
    }

    @inline(never) func conclude() -> MessageOutcome {
        let untaken =
            passage.hasUntaken
            && issues.reportUntaken(unless: passage.isAnswered, cause: current, reducers: reducers)
        return untaken ? .untaken : passage.reachedEnd ? .passedThrough : .stopped
    }

    /// Sends a replacement on through the later stages that take its type.
    @inline(never) private func reroute(
        _ event: any EventProtocol, after position: Int, from sender: Instance
    ) {
        sender.route(for: event, type: type(of: event), kind: .event).use { route in
            let hop = route.firstHop(after: position)
            pass(event, along: route, hop: hop, isTaken: route.isTaken(from: hop), from: sender)
        }
    }

    @inline(never) private func reroute(
        _ action: any ActionProtocol, after position: Int, from sender: Instance
    ) {
        sender.route(for: action, type: type(of: action), kind: .action).use { route in
            let hop = route.firstHop(after: position)
            pass(action, along: route, hop: hop, isTaken: route.isTaken(from: hop), from: sender)
        }
    }

    private func pass(
        _ event: any EventProtocol, along route: Route, hop: Int, isTaken: Bool, from sender: Instance
    ) {
        guard hop < route.hops.count else {
            return arrive(event, kind: .event, isTaken: isTaken, from: sender)
        }
        route.stage(at: hop, for: sender).object.handle(event, on: occasion(from: sender).object) { next in
            guard sender.isAlive else { return }
            guard type(of: next) == route.type else {
                return reroute(next, after: route.hops[hop].position, from: sender)
            }
            pass(next, along: route, hop: hop &+ 1, isTaken: isTaken, from: sender)
        }
    }

    private func pass(
        _ action: any ActionProtocol, along route: Route, hop: Int, isTaken: Bool, from sender: Instance
    ) {
        guard hop < route.hops.count else {
            return reduce(action, along: route, isTaken: isTaken, from: sender)
        }
        route.stage(at: hop, for: sender).object.handle(action, on: occasion(from: sender).object) { next in
            guard sender.isAlive else { return }
            guard type(of: next) == route.type else {
                return reroute(next, after: route.hops[hop].position, from: sender)
            }
            pass(next, along: route, hop: hop &+ 1, isTaken: isTaken, from: sender)
        }
    }

    @inline(__always)
    private func arrive(
        _ message: @autoclosure () -> any Sendable, kind: MessageKind, isTaken: Bool, from sender: Instance
    ) {
        passage.reachedEnd = true
        if isTaken { return }
        passage.hasUntaken = true
        issues.noteUntaken(message(), kind: kind, at: sender.address)
    }

    private func reduce(
        _ action: any ActionProtocol, along route: Route, isTaken: Bool, from sender: Instance
    ) {
        arrive(action, kind: .action, isTaken: isTaken, from: sender)
        // What subscribers and new instances send is no answer from middleware.
        let isAnswered = passage.isAnswered
        if sender.depth > 0 || !sender.groups.isEmpty {
            reduceWithScopes(action, along: route, from: sender)
        } else {
            reducing(action, along: route, from: sender) { route.reducers.walk { $0.apply(action, nil) } }
            route.notifySubscribers(ofRoot: sender)
        }
        passage.isAnswered = isAnswered
    }

    @inline(never) private func reduceWithScopes(
        _ action: any ActionProtocol, along route: Route, from sender: Instance
    ) {
        var turnover = Turnover()
        reducing(action, along: route, from: sender) {
            route.reducers.walk { turnover.run($0, on: action, from: sender) }
        }
        // Chosen before new middleware starts: what subscribes in `start` already has this state.
        let subscribers = route.subscribers(from: sender, touched: turnover.touched)
        if !turnover.isEmpty { turnover.settle(in: self) }
        for subscriber in subscribers { subscriber.notify() }
    }

    @inline(__always)
    private func reducing(
        _ action: any ActionProtocol, along route: Route, from sender: Instance, _ body: () -> Void
    ) {
        func guarded() {
            isReducing = true
            body()
            isReducing = false
        }
        if route.interest == .reducing {
            monitoringReduction(of: action, from: sender, guarded)
        } else {
            guarded()
        }
    }
}
