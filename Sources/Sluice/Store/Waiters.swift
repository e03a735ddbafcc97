/// The callers of `dispatchAndWait`, and how many runs each is still waiting for.
final class Waiters {
    private var chains: [Cause.ID: (latch: Latch, runs: Int)] = [:]

    func add(_ latch: Latch, forChain root: Cause.ID, in engine: Engine) {
        chains[root] = (latch, 0)
        releaseIfDone(root, in: engine)
    }

    @inline(__always) func runBegan(_ run: Run) {
        if !chains.isEmpty, let root = run.cause?.root { chains[root]?.runs += 1 }
    }

    @inline(__always) func runEnded(_ run: Run, in engine: Engine) {
        guard !chains.isEmpty, let root = run.cause?.root, chains[root] != nil else { return }
        chains[root]?.runs -= 1
        releaseIfDone(root, in: engine)
    }

    func releaseAll() {
        for chain in exchange(&chains, with: [:]).values { chain.latch.open() }
    }

    /// Decides only when the queues are empty: what the last run sent may yet start another.
    private func releaseIfDone(_ root: Cause.ID, in engine: Engine) {
        engine.whenIdle { [self] in
            if chains[root]?.runs == 0 { chains.removeValue(forKey: root)?.latch.open() }
        }
    }
}

extension Instance {
    /// What a view's `dispatch` does.
    @inline(__always) final func dispatch(_ event: any EventProtocol, from site: CallSite) {
        if isReachable() { engine.send(event, from: self, parent: engine.current, site: site) }
    }

    final nonisolated(nonsending) func dispatchAndWait(_ event: any EventProtocol, from site: CallSite) async
    {
        guard isReachable() else { return }
        let latch = Latch()
        engine.send(event, from: self, site: site, opening: latch)
        await latch.wait()
    }
}
