/// The ways from one instance's state to the instances beneath it.
extension StateReader {
    /// The reader of a part. It belongs to the deepest feature on the way there.
    func child(_ inner: StatePart) -> StateReader {
        let part = part.appending(inner)
        guard instance.isReachable(), !instance.mounts.isEmpty else {
            return StateReader(instance, part: part, reach: reach)
        }
        let feature = instance.property(at: instance.place.deepest(on: part))
        if part == feature.part { return StateReader(feature, reach: reach) }
        if part.accessors != nil, ValueType.of(part.type).collection == nil {
            instance.engine.issues.checkOverlap(of: part, beneath: feature.place)
        }
        return StateReader(feature, part: part, reach: reach)
    }

    /// The reader of one instance. With no id, it is that of the only one, for a scope that has at most one.
    func child(in scope: AnyScope, id: RowID?) -> StateReader? {
        let child: Instance?
        if let mount = mount(for: scope) {
            let group = scope.container == nil ? nil : unsafeDowncast(mount, to: Group.self)
            child = group.map { group in id.map { group[$0] } ?? group.only } ?? mount.property
        } else {
            child = endedChild(in: scope, id: id)
        }
        return child.flatMap { $0.isCase(of: scope) ? StateReader($0, reach: reach) : nil }
    }

    /// The ids of a scope's instances, in order.
    func ids(in scope: AnyScope) -> [RowID] {
        guard let container = scope.container else { return [RowID()] }
        guard container.caseID == nil else {
            return [child(in: scope, id: nil)?.instance.id].compactMap { $0 }
        }
        return storedIDs(in: scope)
    }

    private func storedIDs(in scope: AnyScope) -> [RowID] {
        var ids: [RowID] = []
        read { scope.part.read($0) { ids = scope.container?.uniqueIDs(in: $0) ?? [] } }
        return ids
    }

    /// The mount of a scope in a running store, or nil if this instance has ended or is not yet installed.
    ///
    /// A scope that no line was lifted by gets its instances here, on first use.
    func mount(for scope: AnyScope) -> Mount? {
        guard instance.isReachable(), instance.layout != nil else { return nil }
        return instance.mount(makingAt: instance.place.place(of: scope.placed(at: part)))
    }

    /// A closing screen still draws its rows: they have ended with it, and show their last state.
    private func endedChild(in scope: AnyScope, id: RowID?) -> Instance? {
        let place = Place(scope.placed(at: part), beneath: instance.place)
        guard let container = scope.container else { return instance.endedChild(at: place, id: RowID()) }
        var child: Instance?
        let found = container.kind == .single ? storedIDs(in: scope).first { id == nil || $0 == id } : id
        guard let id = found else { return nil }
        read { state in
            scope.part.read(state) { storage in
                _ = container.read(storage, id, 0) {
                    child = instance.endedChild(
                        at: place, id: id, lastState: Snapshot(container.childType, of: $0))
                }
            }
        }
        return child
    }
}

extension Instance {
    /// The instance at a place that lies beneath this one's through properties alone, or the nearest that is installed.
    fileprivate func property(at wanted: Place) -> Instance {
        guard wanted !== place, let above = wanted.parent.map(property(at:)) else { return self }
        guard above.place === wanted.parent, let found = above.mount(at: wanted)?.property,
            found.layout != nil
        else { return above }
        return found
    }

    /// The mount at a place that lies beneath this one's through properties alone. It is made if it is not there.
    func mount(makingAt wanted: Place) -> Mount? {
        guard let owner = wanted.parent === place ? self : wanted.parent.flatMap(mount(makingAt:))?.property,
            owner.layout != nil
        else { return nil }
        if let mount = owner.mount(at: wanted) { return mount }
        let mount = owner.addMount(at: wanted)
        InstanceChanges.perform(in: engine, mount.fill)
        return mount
    }
}
