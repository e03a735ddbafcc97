/// What has become of the message being handled.
struct Passage {
    /// Whether it, or a replacement, came out of the last middleware.
    var reachedEnd = false
    /// Whether middleware sent or ran something because of it.
    var isAnswered = false
    /// Whether `IssueReporter.untaken` holds what came out with nothing having taken it.
    var hasUntaken = false
}

/// The way of one message: through middleware, and for an action on to the reducers and the subscribers.
extension Engine {
    @inline(__always) func handle(_ event: any EventProtocol, from sender: Instance) {
        remember(event)
        handling(event, kind: .event, from: sender) {
            let route = sender.layout.route(
                for: event, type: current.unsafelyUnwrapped.messageType, from: sender)
            pass(event, along: route, hop: 0, isTaken: route.isTaken(from: 0), from: sender)
        }
    }

    @inline(__always) func handle(_ action: any ActionProtocol, from sender: Instance) {
        handling(action, kind: .action, from: sender) {
            let route = sender.layout.route(
                for: action, type: current.unsafelyUnwrapped.messageType, from: sender)
            pass(action, along: route, hop: 0, isTaken: route.isTaken(from: 0), from: sender)
        }
    }

    @inline(__always)
    private func handling(
        _ message: @autoclosure () -> any Sendable, kind: MessageKind, from sender: Instance,
        _ body: () -> Void
    ) {
        passage = Passage()
        guard isMonitored else {
            body()
            if passage.hasUntaken { conclude() }
            return
        }
        let record = record(of: message(), kind: kind, from: sender)
        tellMonitors(of: sender) { $0.willHandle(record, sender) }
        body()
        let outcome = conclude()
        tellMonitors(of: sender) { $0.didHandle(record, outcome, sender) }
    }

    @discardableResult private func conclude() -> MessageOutcome {
        let untaken = passage.hasUntaken && issues.reportUntaken(unless: passage.isAnswered, cause: current)
        return untaken ? .untaken : passage.reachedEnd ? .passedThrough : .stopped
    }

    private func pass(
        _ event: any EventProtocol, along route: Route, hop: Int, isTaken: Bool, from sender: Instance
    ) {
        guard hop < route.hops.count else {
            return arrive(event, kind: .event, isTaken: isTaken, from: sender)
        }
        route.stage(at: hop, for: sender).handle(event, from: sender) { next in
            guard sender.isAlive else { return }
            if type(of: next) == route.type {
                pass(next, along: route, hop: hop &+ 1, isTaken: isTaken, from: sender)
            } else {
                reroute(next, after: route.hops[hop].position, from: sender)
            }
        }
    }

    private func pass(
        _ action: any ActionProtocol, along route: Route, hop: Int, isTaken: Bool, from sender: Instance
    ) {
        guard hop < route.hops.count else {
            arrive(action, kind: .action, isTaken: isTaken, from: sender)
            return reduce(action, along: route, from: sender)
        }
        route.stage(at: hop, for: sender).handle(action, from: sender) { next in
            guard sender.isAlive else { return }
            if type(of: next) == route.type {
                pass(next, along: route, hop: hop &+ 1, isTaken: isTaken, from: sender)
            } else {
                reroute(next, after: route.hops[hop].position, from: sender)
            }
        }
    }

    /// Sends a replacement on through the later stages that take its type.
    @inline(never) private func reroute(
        _ event: any EventProtocol, after position: Int, from sender: Instance
    ) {
        let route = sender.layout.route(for: event, type: type(of: event), from: sender)
        let hop = route.firstHop(after: position)
        pass(event, along: route, hop: hop, isTaken: route.isTaken(from: hop), from: sender)
    }

    @inline(never) private func reroute(
        _ action: any ActionProtocol, after position: Int, from sender: Instance
    ) {
        let route = sender.layout.route(for: action, type: type(of: action), from: sender)
        let hop = route.firstHop(after: position)
        pass(action, along: route, hop: hop, isTaken: route.isTaken(from: hop), from: sender)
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

    @inline(__always) private func reduce(
        _ action: any ActionProtocol, along route: Route, from sender: Instance
    ) {
        // What subscribers and new instances send is no answer from middleware.
        let isAnswered = passage.isAnswered
        if isMonitored || sender.depth > 0 || !sender.groups.isEmpty {
            reduceInFull(action, along: route, from: sender)
        } else {
            for reducer in route.reducers { reducer.apply(action, nil) }
            for subscriber in route.subscribers(ofRoot: sender) { subscriber.notify() }
        }
        passage.isAnswered = isAnswered
    }

    /// Reduces with scopes to keep in step, or monitors to tell.
    @inline(never) private func reduceInFull(
        _ action: any ActionProtocol, along route: Route, from sender: Instance
    ) {
        let record = isMonitored ? record(of: action, kind: .action, from: sender) : nil
        if let record { tellMonitors(of: sender) { $0.willReduce(record, sender) } }
        var turnover = Turnover()
        for reducer in route.reducers { turnover.run(reducer, on: action, from: sender) }
        if let record { tellMonitors(of: sender) { $0.didReduce(record, sender) } }
        // Chosen before new middleware starts: what subscribes in `start` already has this state.
        let subscribers = route.subscribers(from: sender, touched: turnover.touched + turnover.ended)
        if !turnover.isEmpty { turnover.settle(in: self) }
        for subscriber in subscribers { subscriber.notify() }
    }

    // MARK: Monitors

    /// Calls the monitors of `sender` and of the instances above it.
    @inline(__always) func tellMonitors(of sender: Instance, _ tell: (Monitor) -> Void) {
        var instance: Instance? = sender
        while let current = instance {
            for monitor in current.monitors { tell(monitor) }
            instance = current.parent
        }
    }

    private func record(of message: any Sendable, kind: MessageKind, from sender: Instance) -> MessageRecord {
        MessageRecord(
            message: message, kind: kind, cause: current.unsafelyUnwrapped, address: sender.address,
            queueDepth: queueDepth)
    }

    @inline(never) func reportDrop(
        of message: any Sendable, kind: MessageKind, label: Label, reason: DropReason
    ) {
        guard isMonitored else { return }
        let record = MessageRecord(
            message: message, kind: kind, cause: label.cause, address: label.sender.address,
            queueDepth: queueDepth)
        tellMonitors(of: label.sender) { $0.didDrop(record, reason, label.sender) }
    }
}
