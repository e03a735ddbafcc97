import Sluice

/// Waiting for work that escapes the test's executor: the main actor, `Task {}` and real I/O.
///
/// A wait ends the moment that its condition holds. Virtual time stands still meanwhile.
extension TestStore {
    /// Waits for an action to arrive, and then checks it as `expect` does.
    public nonisolated(nonsending) func waitFor(
        _ action: any ActionProtocol, from sender: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) async {
        guard await arrives(action, from: sender, at: SourceLine(fileID, filePath, line)) else { return }
        expect(action, from: sender, fileID: fileID, filePath: filePath, line: line, changes: changes)
    }

    /// Waits for an action of a type to arrive, checks it as `expect` does, and returns it for a closer look.
    @discardableResult
    public nonisolated(nonsending) func waitFor<Action: ActionProtocol>(
        _ type: Action.Type, from sender: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) async -> Action? {
        guard await arrives(type, from: sender, at: SourceLine(fileID, filePath, line)) else { return nil }
        return expect(type, from: sender, fileID: fileID, filePath: filePath, line: line, changes: changes)
    }

    /// Waits until a condition holds, such as `!store.hasRunningEffects` or `store.clock.sleeperCount == 1`.
    ///
    /// The condition is asked now, and again whenever the store does something or a task begins to sleep on its clock.
    public nonisolated(nonsending) func wait(
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        until condition: () -> Bool
    ) async {
        await harness.waitOrFail(until: condition, at: SourceLine(fileID, filePath, line))
    }

    /// Sends an event, and returns when every effect that it caused has ended, advancing virtual time as they need.
    public nonisolated(nonsending) func dispatchAndWait(
        _ event: any EventProtocol, to instance: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) async {
        await dispatchAndWait(event, to: instance, at: SourceLine(fileID, filePath, line))
    }

    /// The same, for a view model that was given this store.
    ///
    /// With `cancellingEffects`, it stands for a view's task: it leaves time to the test, and cancelling the caller
    /// cancels the effects.
    public nonisolated(nonsending) func dispatchAndWait(
        _ event: any EventProtocol, cancellingEffects: Bool, from site: CallSite
    ) async {
        let line = creationLine.moved(to: site)
        guard cancellingEffects else { return await dispatchAndWait(event, to: .root, at: line) }
        guard let root = send(event, to: .root, at: line) else { return }
        if await harness.wait(until: { !hasRunningEffects(inChain: root) }) { return }
        guard Task.isCancelled else {
            return harness.giveUp(waitingFor: "the effects of \(Text.value(event))", at: line)
        }
        harness.store?.cancelEffects(inChain: root)
        harness.settle()
    }

    private func hasRunningEffects(inChain root: Cause.ID) -> Bool {
        harness.runningEffects.contains { $0.awaitedChain == root }
    }

    /// Waits for an action, or for one of a type. If the hang limit passes first, fails the test and returns false.
    private nonisolated(nonsending) func arrives(
        _ action: Any, from sender: InstancePath<State>, at line: SourceLine
    ) async -> Bool {
        let expectation = expectation(.action, action, from: sender)
        let hasArrived = await harness.wait {
            unchecked.arrivals.contains {
                strictness == .strict || unchecked.meets($0, expectation, in: context)
            }
        }
        if !hasArrived { harness.giveUp(waitingFor: expectation.text, at: line) }
        return hasArrived
    }

    private nonisolated(nonsending) func dispatchAndWait(
        _ event: any EventProtocol, to instance: InstancePath<State>, at line: SourceLine
    ) async {
        guard let root = send(event, to: instance, at: line) else { return }
        let isBusy = { self.hasRunningEffects(inChain: root) }
        let deadline = clock.now.advanced(by: .seconds(3_600))
        let hasStopped = await harness.wait {
            harness.advance(atMost: clock.now.duration(to: deadline), while: isBusy)
            return !isBusy() || clock.now >= deadline
        }
        let goal = "the effects of \(Text.value(event))"
        if !hasStopped {
            harness.giveUp(waitingFor: goal, at: line)
        } else if isBusy() {
            let advice =
                "Run work that never ends through context.detached(), which dispatchAndWait leaves alone."
            reporter.fail("Gave up waiting for \(goal) after an hour of virtual time.\n\(advice)", at: line)
        }
    }
}
