/// Runs `work`, but cancels it and returns `nil` if `limit` passes first or the caller is cancelled.
func withTimeout<Value: Sendable>(
    _ limit: Duration, _ work: @escaping @Sendable () async -> Value?
) async -> Value? {
    await withTaskGroup(of: Value?.self) { group in
        group.addTask(operation: work)
        group.addTask {
            try? await Task.sleep(for: min(limit, .longestWait))
            return nil
        }
        defer { group.cancelAll() }
        return await group.next() ?? nil
    }
}
