/// The effects of one instance, and what their ids stand for.
final class EffectTable: InstanceEffects {
    /// The runs under way, but for those that ended at once.
    var runs = Roster<Run>()
    var groups: [EffectID: EffectGroup] = [:]
    var shared: [SharedJob.Key: SharedJob] = [:]
    var windows = ThrottleWindows()
    /// For the root: the callers of `dispatchAndWait` in the whole store, by the chain that each began.
    var waiters = Roster<Waiter>()

    func instanceDidEnd() {
        // These first, since the end of another can give one of them its turn in a queue.
        let others = runs.all.filter { !$0.outliveInstance() }
        for run in others { run.cancel() }
        waiters = Roster()
    }

    func group(for id: EffectID) -> EffectGroup {
        if let group = groups[id] { return group }
        let group = EffectGroup()
        groups[id] = group
        return group
    }

    func removeGroup(_ group: EffectGroup, for id: EffectID) {
        if groups[id] === group { groups[id] = nil }
        if groups.isEmpty && groups.capacity > 64 { groups = [:] }
    }
}

extension Instance {
    /// Nil until it runs an effect that does not end at once.
    @inline(__always) final var existingEffects: EffectTable? {
        effects.map { unsafeDowncast($0 as AnyObject, to: EffectTable.self) }
    }

    final var effectTable: EffectTable {
        if let existingEffects { return existingEffects }
        let table = EffectTable()
        effects = table
        return table
    }
}
