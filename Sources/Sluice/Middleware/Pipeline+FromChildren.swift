/// Middleware by which a parent hears its children.
///
/// It hears what is sent from anywhere inside the scope, and is told which instance sent it. Only the
/// nearest ancestor that asks hears a message, and it takes what nothing beneath it took. It does not hear a broadcast,
/// or what its own feature sent down.
extension Pipeline {
    /// Middleware that calls `body` with each event of a type from inside a scope, and then passes the event on.
    public static func on<Event, Child, ID>(
        event: Event.Type, from scope: Scope<State, Child, ID>,
        _ body: @escaping (Event, ID, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        stage(of: event, from: scope.erased, by: .type(Self.self)) { event, reader, origin, next in
            let context = MiddlewareContext<State>(reader, origin)
            if let id = context.livingSender(in: scope) { body(Routed.event(event), id, context) }
            next(event)
        }
    }

    /// Middleware that calls `body` with each action of a type from inside a scope, and then passes it on to be reduced.
    public static func on<Action, Child, ID>(
        action: Action.Type, from scope: Scope<State, Child, ID>,
        _ body: @escaping (Action, ID, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        stage(ofAction: action, from: scope.erased, by: .type(Self.self)) { action, reader, origin, next in
            let context = MiddlewareContext<State>(reader, origin)
            if let id = context.livingSender(in: scope) { body(Routed.action(action), id, context) }
            next(action)
        }
    }

    /// Middleware that passes on each action of a type from inside a scope, and then calls `body`.
    public static func after<Action, Child, ID>(
        action: Action.Type, from scope: Scope<State, Child, ID>,
        _ body: @escaping (Action, ID, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        stage(ofAction: action, from: scope.erased, by: .type(Self.self)) { action, reader, origin, next in
            let context = MiddlewareContext<State>(reader, origin)
            let isLiving = context.livingSender(in: scope) != nil
            next(action)
            // Asked again, since the action may have given the sender another id.
            if isLiving, let id = context.sender(in: scope) { body(Routed.action(action), id, context) }
        }
    }

    /// Middleware that calls `body` with each event of a type from the feature at a key path, and then passes it on.
    public static func on<Event, Child>(
        event: Event.Type, from keyPath: WritableKeyPath<State, Child> & Sendable,
        _ body: @escaping (Event, PropertyID, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        on(event: event, from: Scope(keyPath), body)
    }

    /// Middleware that calls `body` with each action of a type from the feature at a key path, and then passes it on.
    public static func on<Action, Child>(
        action: Action.Type, from keyPath: WritableKeyPath<State, Child> & Sendable,
        _ body: @escaping (Action, PropertyID, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        on(action: action, from: Scope(keyPath), body)
    }

    /// Middleware that passes on each action of a type from the feature at a key path, and then calls `body`.
    public static func after<Action, Child>(
        action: Action.Type, from keyPath: WritableKeyPath<State, Child> & Sendable,
        _ body: @escaping (Action, PropertyID, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        after(action: action, from: Scope(keyPath), body)
    }

    /// The same as the form that is given an id, which says nothing for a key path.
    public static func on<Event, Child>(
        event: Event.Type, from keyPath: WritableKeyPath<State, Child> & Sendable,
        _ body: @escaping (Event, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        on(event: event, from: Scope(keyPath)) { body($0, $2) }
    }

    /// The same as the form that is given an id, which says nothing for a key path.
    public static func on<Action, Child>(
        action: Action.Type, from keyPath: WritableKeyPath<State, Child> & Sendable,
        _ body: @escaping (Action, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        on(action: action, from: Scope(keyPath)) { body($0, $2) }
    }

    /// The same as the form that is given an id, which says nothing for a key path.
    public static func after<Action, Child>(
        action: Action.Type, from keyPath: WritableKeyPath<State, Child> & Sendable,
        _ body: @escaping (Action, MiddlewareContext<State>) -> Void
    ) -> Pipeline {
        after(action: action, from: Scope(keyPath)) { body($0, $2) }
    }
}

extension MiddlewareContext {
    /// The id of the sender in a scope, unless that has ended and the id now stands for another instance.
    fileprivate func livingSender<Child, ID>(in scope: Scope<State, Child, ID>) -> ID? {
        senderInstance(in: scope.erased).flatMap {
            $0.hidesMessages(of: origin.sender) ? nil : Scope<State, Child, ID>.id(from: $0.id)
        }
    }
}
