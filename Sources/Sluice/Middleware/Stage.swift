/// One middleware in one instance, for one kind of message, with its types hidden from the engine.
class Stage {
    final let kind: MessageKind
    final let handled: HandledType
    /// The middleware's type, for reports.
    final let owner: Any.Type

    init(kind: MessageKind, handled: Any.Type, owner: Any.Type) {
        self.kind = kind
        self.handled = HandledType(handled)
        self.owner = owner
    }

    func handle(_ event: any EventProtocol, on occasion: Occasion, next: NextEvent) {}
    func handle(_ action: any ActionProtocol, on occasion: Occasion, next: NextAction) {}
}

final class EventStage<State, Handled>: Stage {
    /// It gets the event twice: as its own type, and as it must be to be passed on.
    typealias Body = (Handled, any EventProtocol, MiddlewareContext<State>, NextEvent) -> Void

    private let vantage: Vantage<State>
    private let body: Body

    init(of owner: Any.Type, at vantage: Vantage<State>, _ body: @escaping Body) {
        self.vantage = vantage
        self.body = body
        super.init(kind: .event, handled: Handled.self, owner: owner)
    }

    override func handle(_ event: any EventProtocol, on occasion: Occasion, next: NextEvent) {
        let context = MiddlewareContext(vantage, occasion)
        body(Routed.event(event), event, context, next)
    }
}

final class ActionStage<State, Handled>: Stage {
    /// It gets the action twice: as its own type, and as it must be to be passed on.
    typealias Body = (Handled, any ActionProtocol, MiddlewareContext<State>, NextAction) -> Void

    private let vantage: Vantage<State>
    private let body: Body

    init(of owner: Any.Type, at vantage: Vantage<State>, _ body: @escaping Body) {
        self.vantage = vantage
        self.body = body
        super.init(kind: .action, handled: Handled.self, owner: owner)
    }

    override func handle(_ action: any ActionProtocol, on occasion: Occasion, next: NextAction) {
        let context = MiddlewareContext(vantage, occasion)
        body(Routed.action(action), action, context, next)
    }
}
