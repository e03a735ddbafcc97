extension Pipeline {
    /// Middleware that calls `body` with each event of a type, and then passes the event on.
    public static func on<Event>(
        event: Event.Type, _ body: @escaping (Event, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        stage { vantage in
            EventStage(of: Self.self, at: vantage) { (event: Event, original, context, next) in
                body(event, context)
                next(original)
            }
        }
    }

    /// Middleware that calls `body` with each action of a type, and then passes the action on to be reduced.
    public static func on<Action>(
        action: Action.Type, _ body: @escaping (Action, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        stage { vantage in
            ActionStage(of: Self.self, at: vantage) { (action: Action, original, context, next) in
                body(action, context)
                next(original)
            }
        }
    }

    /// Middleware that passes each action of a type on, and then calls `body`, whose context has the new state.
    public static func after<Action>(
        action: Action.Type, _ body: @escaping (Action, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        stage { vantage in
            ActionStage(of: Self.self, at: vantage) { (action: Action, original, context, next) in
                next(original)
                body(action, context)
            }
        }
    }

    /// Middleware that calls `body` once, when the store or the instance begins.
    public static func onStart(_ body: @escaping (MiddlewareContext<State>) -> Void) -> Pipeline {
        Pipeline(installers: [
            { vantage, installation in
                installation.starts.append { body(MiddlewareContext(starting: vantage)) }
            }
        ])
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

    private static func stage(_ make: @escaping (Vantage<State>) -> Stage) -> Pipeline {
        Pipeline(installers: [{ $1.add(make($0)) }])
    }
}
