/// Finding instances by the names in an address, as a replay and a test do.
extension Instance {
    /// The instance at an address. One that is not in the state is made as one that has ended, and the search stops at a
    /// scope that is unknown. With `orNewest`, the newest instance of a scope stands in for one whose number is missing.
    final func descendant(at address: InstanceAddress, orNewest: Bool = false) -> Instance {
        var instance = self
        for step in address.steps {
            guard let place = instance.place.child(named: step.scope) else { break }
            let id = step.id.map { RowID($0) } ?? RowID()
            let mount = instance.isAlive ? instance.mount(makingAt: place) : nil
            // An optional with no id of its own was once recorded with the name of its case.
            let isOnly = step.id == nil || place.scope.container?.idType == nil
            let living = (mount as? Group).flatMap { isOnly ? $0.only : $0[id] } ?? mount?.property
            var others: [Instance] = []
            if living == nil && orNewest && step.id is Int { mount?.appendInstancesByAge(to: &others) }
            instance = living ?? others.last ?? instance.endedChild(at: place, id: id).withoutLines()
        }
        return instance
    }

    private func withoutLines() -> Instance {
        let empty = Layout([], beneath: nil)
        kept.append(empty)
        layout = Pinned(empty)
        return self
    }

    /// Whether an action that it sends reaches any reducer.
    final func isReducer(of action: any ActionProtocol, reach: Reach = Reach()) -> Bool {
        if reach.isBroadcast { return isAlive && Broadcast(action, from: self).isHandled(at: place) }
        return route(for: .action(action), reach: reach).reduction?.object.hasReducers == true
    }
}

extension Place {
    fileprivate func child(named name: String) -> Place? {
        arrange()
        if let exact = children.first(where: { $0.name == name }) { return exact }
        // Recordings of version 1 may also name the stored properties on either side of a getter.
        let computed = children.filter { $0.scope.part.accessors != nil && name.contains("<computed") }
        return computed.first { name.hasSuffix($0.name) } ?? (computed.count == 1 ? computed[0] : nil)
    }
}

/// One `child` call on the way to an instance, kept so that a test can name that instance when it is not alive.
package struct InstanceStep {
    fileprivate let scope: AnyScope
    fileprivate var isPart = false
    fileprivate var id: (any Hashable)?

    package init<Whole, Part>(_ keyPath: KeyPath<Whole, Part>) {
        scope = AnyScope(StatePart(keyPath), nil)
        isPart = true
    }

    package init<Parent, Child, ID>(_ scope: Scope<Parent, Child, ID>, id: ID?) {
        self.scope = scope.erased
        self.id = id.flatMap(scope.row)?.base
    }
}

extension Place {
    /// The address of the instance at the end of `path`.
    func address(of path: [InstanceStep]) -> InstanceAddress {
        var steps: [InstanceAddress.Step] = []
        var (place, part) = (self, statePart)
        for step in path {
            let scope = step.scope.placed(at: part)
            let next = step.isPart ? place.deepest(on: scope.part) : place.place(of: scope)
            for passed in sequence(first: next, next: \.parent).prefix(while: { $0 !== place }).reversed() {
                steps.append(InstanceAddress.Step(scope: passed.name, id: passed === next ? step.id : nil))
            }
            place = next
            part = step.isPart && scope.part != next.statePart ? scope.part : next.statePart
        }
        return InstanceAddress(steps)
    }
}
