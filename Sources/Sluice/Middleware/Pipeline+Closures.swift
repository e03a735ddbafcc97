extension Pipeline {
    /// Middleware that calls `body` with each event of a type, and then passes the event on.
    public static func on<Event>(
        event: Event.Type, _ body: @escaping (Event, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        Pipeline(of: OnEvent(body: body))
    }

    /// Middleware that calls `body` with each action of a type, and then passes the action on to be reduced.
    public static func on<Action>(
        action: Action.Type, _ body: @escaping (Action, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        Pipeline(of: OnAction(before: body, after: nil))
    }

    /// Middleware that passes each action of a type on, and then calls `body`, whose context has the new state.
    public static func after<Action>(
        action: Action.Type, _ body: @escaping (Action, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        Pipeline(of: OnAction(before: nil, after: body))
    }

    /// Middleware that calls `body` once, when the store or the instance begins.
    public static func onStart(_ body: @escaping (MiddlewareContext<State>) -> Void) -> Pipeline {
        Pipeline(of: OnStart(body: body))
    }

    /// Middleware that runs an effect for as long as the state says so: a socket, a poll, a location feed.
    ///
    /// The effect starts when `id` first returns a value, restarts when that value changes, and stops when it is nil.
    /// An effect that ends by itself is not started again until the id changes. It belongs to the state rather than to
    /// any message, so each thing that it sends begins a chain of its own.
    public static func run<ID: Equatable>(
        while id: @escaping (State) -> ID?, fileID: StaticString = #fileID, line: UInt = #line,
        _ effect: @escaping (ID) -> ActionStream
    ) -> Pipeline {
        onStart { context in
            let context = context.detached()
            var active: (id: ID, handle: EffectHandle)?
            let follow = {
                let wanted = context.vantage.withState(id)
                guard wanted != active?.id else { return }
                active?.handle.cancel()
                active = wanted.map { ($0, context.run(effect($0), fileID: fileID, line: line)) }
            }
            _ = context.vantage.instance.subscribe(to: context.vantage.footprint, follow)
            follow()
        }
    }
}

private struct OnEvent<State, Event>: EventMiddleware {
    let body: (Event, MiddlewareContext<State>) -> Void

    func handle(event: Event, context: MiddlewareContext<State>, next: NextEvent) {
        body(event, context)
        next(event as! any EventProtocol)
    }
}

private struct OnAction<State, Action>: ActionMiddleware {
    let before: ((Action, MiddlewareContext<State>) -> Void)?
    let after: ((Action, MiddlewareContext<State>) -> Void)?

    func handle(action: Action, context: MiddlewareContext<State>, next: NextAction) {
        before?(action, context)
        next(action as! any ActionProtocol)
        after?(action, context)
    }
}

private struct OnStart<State>: Middleware {
    let body: (MiddlewareContext<State>) -> Void

    func start(context: MiddlewareContext<State>) { body(context) }
}
