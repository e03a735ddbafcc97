/// One caller of `dispatchAndWait`, and the runs that it is still waiting for.
///
/// The wait ends when this is released, so nobody is left waiting on a store, an instance or an effect that ends first.
final class Waiter {
    fileprivate typealias Cancel = ActorBound<() -> Void>

    private let gate = Gate()
    fileprivate var runs = Roster<Run>()

    deinit { gate.open() }

    /// Gives a new waiter to `keep`. Returns what the caller waits at, and what cancels the runs if that is asked for.
    fileprivate static func make(isCancelling: Bool, keep: (Waiter) -> Void) -> (Gate, Cancel?) {
        let waiter = Waiter()
        keep(waiter)
        guard isCancelling else { return (waiter.gate, nil) }
        return (waiter.gate, ActorBound { [weak waiter] in Run.cancel(waiter?.runs.all ?? []) })
    }
}

extension Engine {
    /// The caller of `dispatchAndWait` that began a chain, while it waits.
    @inline(__always) func waiter(forChain root: Cause.ID?) -> Waiter? {
        root.flatMap { self.root.existingEffects?.waiters[$0] }
    }

    func noteStart(of run: Run) { waiter(forChain: run.awaitedChain)?.runs[run.id] = run }

    func noteEnd(of run: Run) {
        guard let chain = run.cause?.root, let waiter = waiter(forChain: chain) else { return }
        waiter.runs.remove(run.id)
        endWaitIfDone(forChain: chain)
    }

    /// Decides only when the queues are empty: what the last run sent may yet start another.
    fileprivate func endWaitIfDone(forChain chain: Cause.ID) {
        whenIdle { [self] in
            if waiter(forChain: chain)?.runs.isEmpty == true { root.effectTable.waiters.remove(chain) }
        }
    }
}

extension Instance {
    final nonisolated(nonsending) func dispatchAndWait(
        _ event: any EventProtocol, cancellingEffects: Bool, from site: CallSite, reach: Reach = Reach()
    ) async {
        guard isReachable() else { return }
        let (gate, cancel) = Waiter.make(isCancelling: cancellingEffects) {
            dispatch(event, from: site, reach: reach, for: $0)
        }
        guard let cancel else { return await gate.wait() }
        // Without waiting to be resumed: a view's next task may be about to start the same effect.
        await gate.wait { [mailbox = engine.mailbox] in mailbox.performSoon(cancel) }
        cancel.value()
    }

    fileprivate func dispatch(
        _ event: any EventProtocol, from site: CallSite, reach: Reach, for waiter: Waiter
    ) {
        engine.round {
            let chain = engine.lastID + 1
            engine.root.effectTable.waiters[chain] = waiter
            engine.send(event, in: Events.self, from: self, parent: nil, site: site, reach: reach)
            engine.endWaitIfDone(forChain: chain)
        }
    }
}

extension StoreInbox {
    /// Posts an event, and returns when the store has handled it and every effect that it caused has ended.
    public nonisolated(nonsending) func dispatchAndWait(
        _ event: any EventProtocol, cancellingEffects: Bool, from site: CallSite
    ) async {
        let (gate, cancel) = Waiter.make(isCancelling: cancellingEffects) { waiter in
            mailbox.post(
                ActorBound { [recipient] in
                    guard let (instance, reach) = recipient.value.sender else { return }
                    instance.dispatch(event, from: site, reach: reach, for: waiter)
                })
        }
        guard let cancel else { return await gate.wait() }
        await gate.wait { mailbox.post(cancel) }
        if Task.isCancelled { await mailbox.flush() }
    }
}
