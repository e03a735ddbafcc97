extension Send {
    /// Runs `work` and returns its result, or waits for the work with this id that this instance already has in flight.
    ///
    /// The work is an effect of its own, with its own `send`, and belongs to no caller. Every caller gets its result or
    /// its error. Nothing is kept afterwards: the next call runs it again.
    ///
    /// The work has no cause. A caller that expects another type of result, or that is itself inside the work, fails
    /// and is reported.
    ///
    /// - Parameters:
    ///   - id: What callers share. It has nothing to do with the ids of policies.
    ///   - mustFinish: Whether the work goes on when every caller has been cancelled. It still ends with the instance.
    ///   - fileID: The caller's file.
    ///   - line: The caller's line.
    ///   - work: What the first caller starts. All callers with one id must have one type of result.
    /// - Returns: What the work returned.
    /// - Throws: What the work threw, or `CancellationError` if the caller or the work was cancelled.
    @discardableResult
    public nonisolated(nonsending) func joining<Value: Sendable>(
        id: some Hashable & Sendable, mustFinish: Bool = false, fileID: StaticString = #fileID,
        line: UInt = #line, _ work: nonisolated(nonsending) @escaping @Sendable (Send) async throws -> Value
    ) async throws -> Value {
        let site = CallSite(fileID: fileID, line: line)
        return try await join(id, within: nil, mustFinish: mustFinish, site: site, on: actor, work)
    }

    /// The work runs in the instance that provides for `provided`, or else in the caller's.
    func join<Value: Sendable>(
        _ id: some Hashable & Sendable, within provided: ProviderKey?, mustFinish: Bool, site: CallSite,
        on actor: isolated any Actor,
        _ work: nonisolated(nonsending) @escaping @Sendable (Send) async throws -> Value
    ) async throws -> Value {
        let caller = job.value
        guard caller.isWanted, !Task.isCancelled else { throw CancellationError() }
        let key = SharedJob.Key(id: EffectID(id), dependency: provided.map(ObjectIdentifier.init))
        let owner = provided.map(caller.run.instance.providers.owner) ?? caller.run.instance
        let joiner = Joiner(caller)
        caller.engine.round {
            if owner.effectTable.shared[key] == nil {
                let body = ActionStream.run { send in await send.keep(try await work(send), on: send.actor) }
                Run(
                    starting: ActionStream(.shared(body, key, Value.self)), in: owner,
                    reach: owner === caller.run.instance ? caller.run.reach : Reach(), cause: nil,
                    event: caller.run.originalEvent, site: site)
            }
            guard let shared = owner.effectTable.shared[key] else { return joiner.leave() }
            shared.add(joiner, expecting: Value.self, mustFinish: mustFinish, site: site)
        }
        await joiner.gate.wait()
        caller.engine.round(joiner.leave)
        guard let result = joiner.result, let value = try result.get() as? Value else {
            throw CancellationError()
        }
        return value
    }

    private func keep(_ value: any Sendable, on actor: isolated any Actor) {
        (job.value.parent as? SharedJob)?.value = value
    }
}
