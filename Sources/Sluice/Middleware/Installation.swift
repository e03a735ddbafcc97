/// What installing a pipeline in one instance gathers.
struct Installation {
    let depth: Int
    var slots: [Layout.Slot] = []
    var starts: [() -> Void] = []
    private var stages: [Stage] = []
    private var monitors: [Monitor] = []

    init(depth: Int) { self.depth = depth }

    mutating func add(_ stage: Stage) {
        let type = ObjectIdentifier(stage.handled.type)
        slots.append(.stage(depth: depth, index: stages.count, kind: stage.kind, type: type))
        stages.append(stage)
    }

    /// Adds a middleware in every role that it has adopted.
    mutating func add<Base: Middleware>(_ base: Base, at vantage: Vantage<Base.State>) {
        let base = base.forNewStore()
        if let events = base as? any EventMiddleware { add(events.eventStage(at: vantage)) }
        if let actions = base as? any ActionMiddleware { add(actions.actionStage(at: vantage)) }
        if let monitor = base as? any MonitoringMiddleware {
            monitors.append(monitor.monitor(at: vantage))
            if depth > 0 { slots.append(.scopedMonitor) }
        }
        starts.append { base.start(context: MiddlewareContext(starting: vantage)) }
    }

    func finish(_ instance: Instance, starts allStarts: inout [() -> Void]) {
        instance.stages = stages
        instance.monitors = PinnedList(monitors)
        if !monitors.isEmpty { instance.engine.isMonitored = true }
        allStarts += starts
    }
}

// The vantage comes as an object because a cast to `any EventMiddleware<State>` is far slower than one to the protocol.
extension EventMiddleware {
    fileprivate func eventStage(at vantage: AnyObject) -> Stage {
        EventStage(of: Self.self, at: vantage as! Vantage<State>) { handle(event: $0, context: $2, next: $3) }
    }
}

extension ActionMiddleware {
    fileprivate func actionStage(at vantage: AnyObject) -> Stage {
        ActionStage(of: Self.self, at: vantage as! Vantage<State>) {
            handle(action: $0, context: $2, next: $3)
        }
    }
}

extension MonitoringMiddleware {
    fileprivate func monitor(at vantage: AnyObject) -> Monitor {
        TypedMonitor(self, at: vantage as! Vantage<State>)
    }
}
