/// What the reducers of one action did to the instances.
///
/// It is gathered while they run and acted on after the last, so that none of the user's code sees a half-reduced
/// state.
struct Turnover {
    var begun: [Instance] = []
    var ended: [Instance] = []
    /// Observed instances that a reducer from above may have changed.
    var touched: [Instance] = []
    var signals: [Signal] = []
    var repeatedIDs: [ScopeKey] = []

    var isEmpty: Bool { begun.isEmpty && ended.isEmpty && signals.isEmpty && repeatedIDs.isEmpty }

    /// Runs one reducer for an action from `sender`, and notes the instances that it began and ended.
    mutating func run(_ reducer: BoundReducer, on action: any ActionProtocol, from sender: Instance) {
        let owner = sender.ancestor(at: reducer.depth)
        let exposed = owner.isAlive ? groups(exposedTo: reducer, of: owner) : []
        for group in exposed { group.remember() }
        reducer.apply(action, sender.node)
        for group in exposed { group.reconcile(&self) }
        var instance = owner
        while let parent = instance.parent {
            if instance.isAlive { instance.group?.verify(instance, &self) }
            instance = parent
        }
    }

    /// The groups whose members a reducer of `owner` can change, outermost first, since those may end the others.
    private func groups(exposedTo reducer: BoundReducer, of owner: Instance) -> [AnyGroup] {
        var exposed = owner.groups.filter { $0.footprint.overlaps(reducer.footprint) }
        var instance = owner
        while let parent = instance.parent {
            // A setter or a `didSet` can answer an edit of one row by removing or moving any.
            if let own = instance.group, own.overlapsSibling || !own.footprint.isExact {
                let others = parent.groups.filter { $0 !== own && $0.footprint.overlaps(own.footprint) }
                exposed = (own.footprint.isExact ? [] : [own]) + others + exposed
            }
            instance = parent
        }
        return exposed
    }

    /// Stops what has ended, and then starts what has begun, parents before children.
    mutating func settle(in engine: Engine, starts earlierStarts: [() -> Void] = []) {
        for instance in ended { instance.cancelEffects() }
        // The message that ended them may still be on its way through their middleware.
        if !ended.isEmpty { engine.whenIdle { [ended] in for instance in ended { instance.release() } } }

        var starts = earlierStarts
        var next = 0
        while next < begun.count {
            let instance = begun[next]
            next += 1
            guard instance.isAlive else { continue }
            instance.group?.install(instance, starts: &starts)
            for group in instance.groups { group.reconcile(&self) }
        }
        for key in repeatedIDs { engine.issues.report(.duplicateIDs(in: key.name)) }
        for start in starts { start() }
        for signal in signals + ended.compactMap({ $0.watchers?.lifetime }) { signal.fire() }
    }
}
