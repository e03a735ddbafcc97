extension Reducer {
    /// Makes this reducer of a part into a reducer of the whole. It changes the part in place, copying nothing.
    public func lift<Whole>(_ keyPath: WritableKeyPath<Whole, State> & Sendable) -> Reducer<Whole> {
        let projection = Projection(keyPath)
        var lifted = Reducer<Whole>()
        lifted.steps = steps.map { step in
            step.lifted(by: keyPath, path: StatePath(keyPath)) { [apply = step.apply] whole, action, cursor in
                projection.modify(&whole) { apply(&$0, action, cursor) }
            }
        }
        lifted.mounts = mounts.map { mount in { mount($0.part(keyPath)) } }
        lifted.owners = [keyPath]
        return lifted
    }

    /// Makes this reducer of a part into a reducer of the whole, through a lens.
    public func lift<Whole>(_ lens: Lens<Whole, State>) -> Reducer<Whole> {
        var lifted = Reducer<Whole>()
        lifted.steps = steps.map { step in
            step.lifted(by: nil, path: lens.path) { [apply = step.apply] whole, action, cursor in
                var part = lens.get(whole)
                apply(&part, action, cursor)
                whole = lens.set(whole, part)
            }
        }
        lifted.mounts = mounts.map { mount in { mount($0.part(lens)) } }
        lifted.owners = [nil]
        return lifted
    }

    /// Runs this reducer for each instance of a scope, on the actions sent from that instance or from beneath it.
    public func lift<Parent, ID>(_ scope: Scope<Parent, State, ID>) -> Reducer<Parent> {
        var lifted = Reducer<Parent>()
        lifted.steps = steps.map { step in
            ReducerStep(
                handled: step.handled, scopes: [scope.key] + step.scopes,
                footprints: [scope.footprint] + step.footprints
            ) { [apply = step.apply] parent, action, cursor in
                guard let node = cursor.node, let id = scope.restoreID(node.id) else { return }
                scope.modify(&parent, id, node.position) { apply(&$0, action, cursor.deeper) }
            }
        }
        lifted.mounts = [
            { [mounts] parent in
                parent.group(for: scope).installers.append { child, _ in
                    for mount in mounts { mount(child) }
                }
            }
        ]
        lifted.owners = [scope.key.keyPath]
        return lifted
    }

    /// Creates a parent's reducer for the actions that instances of a scope send. It is told which one sent each.
    ///
    /// ```swift
    /// Reducer(from: rows) { (list, action: RowAction, id) in
    ///     if action == .delete { list.movies.remove(id: id) }
    /// }
    /// ```
    public init<Child, ID, Action>(
        from scope: Scope<State, Child, ID>, _ body: @escaping @Sendable (inout State, Action, ID) -> Void
    ) {
        self.init(taking: HandledType(Action.self)) { state, action, cursor in
            guard let node = cursor.node, let id = scope.restoreID(node.id) else { return }
            body(&state, Routed.action(action), id)
        }
        steps[0].scopes = [scope.key]
    }
}

extension ReducerStep {
    /// This step as one of the whole state. `keyPath` is nil for a lens.
    fileprivate func lifted<Whole>(
        by keyPath: (WritableKeyPath<Whole, State> & Sendable)?, path: StatePath,
        apply: @escaping @Sendable (inout Whole, any ActionProtocol, AddressCursor) -> Void
    ) -> ReducerStep<Whole> {
        var lifted = ReducerStep<Whole>(
            handled: handled, scopes: scopes, footprints: footprints, apply: apply)
        lifted.footprints[0] = footprints[0].widened(by: keyPath)
        if let outermost = scopes.first { lifted.scopes[0] = outermost.placed(at: path) }
        return lifted
    }
}
