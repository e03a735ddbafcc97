/// One middleware in one instance, for one kind of message, with its types hidden from the engine.
class Stage {
    final let kind: MessageKind
    final let handled: HandledType

    init(kind: MessageKind, handled: HandledType) {
        self.kind = kind
        self.handled = handled
    }

    /// The middleware's type, for reports.
    var name: String { "" }

    func handle(_ event: any EventProtocol, from sender: Instance, next: NextEvent) {}
    func handle(_ action: any ActionProtocol, from sender: Instance, next: NextAction) {}
}

final class EventStage<Base: EventMiddleware>: Stage {
    private let vantage: Vantage<Base.State>
    private let base: Base

    init(_ base: Base, at vantage: Vantage<Base.State>) {
        self.base = base
        self.vantage = vantage
        super.init(kind: .event, handled: HandledType(Base.HandledEvent.self))
    }

    override var name: String { "The middleware \(MessageName(type: Base.self))" }

    override func handle(_ event: any EventProtocol, from sender: Instance, next: NextEvent) {
        let context = MiddlewareContext(vantage, cause: sender.engine.current, sender: sender)
        base.handle(event: Routed.event(event), context: context, next: next)
    }
}

final class ActionStage<Base: ActionMiddleware>: Stage {
    private let vantage: Vantage<Base.State>
    private let base: Base

    init(_ base: Base, at vantage: Vantage<Base.State>) {
        self.base = base
        self.vantage = vantage
        super.init(kind: .action, handled: HandledType(Base.HandledAction.self))
    }

    override var name: String { "The middleware \(MessageName(type: Base.self))" }

    override func handle(_ action: any ActionProtocol, from sender: Instance, next: NextAction) {
        let context = MiddlewareContext(vantage, cause: sender.engine.current, sender: sender)
        base.handle(action: Routed.action(action), context: context, next: next)
    }
}

/// What installing a pipeline in one instance gathers.
struct Installation {
    let depth: Int
    var slots: [Layout.Slot] = []
    var monitors: [Monitor] = []
    var starts: [() -> Void] = []
    private var stages: [Stage] = []

    init(depth: Int) { self.depth = depth }

    mutating func add(_ stage: Stage) {
        slots.append(
            .stage(
                depth: depth, index: stages.count, kind: stage.kind,
                type: ObjectIdentifier(stage.handled.type)))
        stages.append(stage)
    }

    func finish(_ instance: Instance, starts allStarts: inout [() -> Void]) {
        instance.stages = stages
        instance.monitors = monitors
        if !monitors.isEmpty { instance.engine.isMonitored = true }
        allStarts += starts
    }
}
