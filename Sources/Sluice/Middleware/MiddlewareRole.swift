/// How a store calls a middleware. Adopting a refinement of ``Middleware`` supplies it; there is nothing to do with it.
///
/// A cast alone would miss a conformance that is isolated to the main actor when it runs in a plain
/// callback on the main queue, and the middleware would be skipped in silence.
@_documentation(visibility: internal)
public struct MiddlewareRole<State> {
    let install: (Vantage<State>, inout Installation) -> Void
}

extension Middleware {
    /// Nil: it takes no events.
    @_documentation(visibility: internal)
    public var eventRole: MiddlewareRole<State>? { nil }
    /// Nil: it takes no actions.
    @_documentation(visibility: internal)
    public var actionRole: MiddlewareRole<State>? { nil }
    /// Nil: it is no monitor.
    @_documentation(visibility: internal)
    public var monitorRole: MiddlewareRole<State>? { nil }
}

extension EventMiddleware {
    /// Has the store call its `handle` for events.
    @_documentation(visibility: internal)
    public var eventRole: MiddlewareRole<State>? { adoptedEventRole }

    var adoptedEventRole: MiddlewareRole<State> {
        MiddlewareRole { vantage, installation in
            installation.add(
                EventStage(of: Self.self, at: vantage) { handle(event: $0, context: $2, next: $3) })
        }
    }
}

extension ActionMiddleware {
    /// Has the store call its `handle` for actions.
    @_documentation(visibility: internal)
    public var actionRole: MiddlewareRole<State>? { adoptedActionRole }

    var adoptedActionRole: MiddlewareRole<State> {
        MiddlewareRole { vantage, installation in
            installation.add(
                ActionStage(of: Self.self, at: vantage) { handle(action: $0, context: $2, next: $3) })
        }
    }
}

extension MonitoringMiddleware {
    /// Has the store call its hooks.
    @_documentation(visibility: internal)
    public var monitorRole: MiddlewareRole<State>? { adoptedMonitorRole }

    var adoptedMonitorRole: MiddlewareRole<State> {
        MiddlewareRole { vantage, installation in installation.add(TypedMonitor(self, at: vantage)) }
    }
}
