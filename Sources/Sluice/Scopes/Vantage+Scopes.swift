extension Vantage {
    /// The group of a scope beneath this state, made empty if there is none yet.
    func group<Child, ID>(for scope: Scope<State, Child, ID>) -> Group<Child, ID> {
        let key = scope.key.placed(at: path)
        return existingGroup(key) ?? addGroup(for: scope, key: key)
    }

    /// The group of a scope in a running store, or nil if this instance has ended or is not yet installed.
    ///
    /// A scope that no reducer or pipeline was lifted by gets its instances here, on first use.
    func liveGroup<Child, ID>(for scope: Scope<State, Child, ID>) -> Group<Child, ID>? {
        guard instance.isReachable(), instance.layout != nil else { return nil }
        let key = scope.key.placed(at: path)
        if let group: Group<Child, ID> = existingGroup(key) { return group }
        let behindLens = instance.groups.filter { $0.key.liesBehindLens(like: key) }
        if behindLens.count == 1, let group = behindLens[0] as? Group<Child, ID> { return group }
        let group = addGroup(for: scope, key: key)
        instance.engine.round {
            var turnover = Turnover()
            group.reconcile(&turnover)
            turnover.settle(in: instance.engine)
        }
        return group
    }

    /// The vantage of one instance. With no id, it is that of the first, for a scope that has at most one.
    func child<Child, ID>(in scope: Scope<State, Child, ID>, id: ID?) -> Vantage<Child>? {
        guard let group = liveGroup(for: scope) else {
            // A closing screen still draws its rows: they are as ended as it is, and show their last state.
            let last = state
            guard let id = id ?? scope.members(last).ids().first, let child = scope.read(last, id, 0) else {
                return nil
            }
            let node = AddressNode(
                parent: instance.node, scope: .live(scope.key.placed(at: path)), id: scope.eraseID(id))
            return Vantage<Child>(instance: Instance(endedWith: instance, node: node)) { child }
        }
        return (id ?? group.order.first).flatMap { group[$0]?.vantage }
    }

    /// The vantage of the instance that a scope over a property always has.
    func child<Child>(in scope: Scope<State, Child, PropertyID>) -> Vantage<Child> {
        child(in: scope, id: PropertyID()).unsafelyUnwrapped
    }

    private func existingGroup<Child, ID>(_ key: ScopeKey) -> Group<Child, ID>? {
        instance.groups.first { $0.key.matches(key) } as? Group<Child, ID>
    }

    private func addGroup<Child, ID>(for scope: Scope<State, Child, ID>, key: ScopeKey) -> Group<Child, ID> {
        let group = Group(scope, key: key, in: self)
        instance.add(group)
        return group
    }
}
