extension Send {
    /// Runs `work` and returns its result, or waits for the work with this id that any user of a dependency started.
    ///
    /// The work is an effect of the dependency's provider: the nearest feature that replaces it, or anything that it is
    /// built from, and otherwise the root. So subtrees with different providers never share it, and it outlives the
    /// feature that started it. Its `send` speaks from the provider: to reach a feature beneath that, broadcast.
    ///
    /// In all else it is ``joining(id:mustFinish:fileID:line:_:)``.
    @discardableResult
    public nonisolated(nonsending) func joining<Dependency, Value: Sendable>(
        id: some Hashable & Sendable, within dependency: StoreDependency<Dependency>,
        mustFinish: Bool = false, fileID: StaticString = #fileID, line: UInt = #line,
        _ work: nonisolated(nonsending) @escaping @Sendable (Send) async throws -> Value
    ) async throws -> Value {
        let site = CallSite(fileID: fileID, line: line)
        return try await join(id, within: dependency.key, mustFinish: mustFinish, site: site, on: actor, work)
    }

    /// The same, where the work is an effect of the owner of shared state, and ends with that owner.
    ///
    /// Its `send` speaks from the owner, so it can store its result there, as a token refresh must.
    @discardableResult
    public nonisolated(nonsending) func joining<Shared, Value: Sendable>(
        id: some Hashable & Sendable, within shared: SharedState<Shared>, mustFinish: Bool = false,
        fileID: StaticString = #fileID, line: UInt = #line,
        _ work: nonisolated(nonsending) @escaping @Sendable (Send) async throws -> Value
    ) async throws -> Value {
        let site = CallSite(fileID: fileID, line: line)
        return try await join(id, within: shared.key, mustFinish: mustFinish, site: site, on: actor, work)
    }
}
