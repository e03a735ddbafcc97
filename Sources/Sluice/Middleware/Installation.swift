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

    mutating func add(_ monitor: Monitor) {
        monitors.append(monitor)
        if depth > 0 { slots.append(.scopedMonitor) }
    }

    /// Adds a middleware in every role that it has adopted.
    mutating func add<Base: Middleware>(_ base: Base, at vantage: Vantage<Base.State>) {
        let base = base.forNewInstance()
        // A subclass or a conditional conformance can adopt a protocol after its role was settled as nil.
        let roles = [
            base.eventRole ?? (base as? any EventMiddleware<Base.State>)?.adoptedEventRole,
            base.actionRole ?? (base as? any ActionMiddleware<Base.State>)?.adoptedActionRole,
            base.monitorRole ?? (base as? any MonitoringMiddleware<Base.State>)?.adoptedMonitorRole,
        ]
        for role in roles { role?.install(vantage, &self) }
        starts.append { base.start(context: MiddlewareContext(starting: vantage)) }
    }

    func finish(_ instance: Instance, starts allStarts: inout [() -> Void]) {
        instance.stages = stages
        instance.monitors = PinnedList(monitors)
        if !monitors.isEmpty { instance.engine.isMonitored = true }
        allStarts += starts
    }
}
