import Sluice

extension Send {
    /// Tries a load or a save until it succeeds, at doubling intervals, and tells the app once of each cause of failure.
    ///
    /// It throws only if the effect is cancelled. `didFail` is called after each failure, once the app has heard.
    /// The `recovery` that it returns is for the caller to send, and is nil if the first try has succeeded.
    package nonisolated(nonsending) func retrying<Value>(
        _ work: () async throws -> Value, didFail: () async -> Void = {}
    ) async throws -> (value: Value, recovery: PersistenceRecovery?) {
        var reported: PersistenceError?
        var wait = Duration.seconds(1)
        while true {
            try Task.checkCancellation()
            do {
                return (try await work(), reported.map { PersistenceRecovery(location: $0.location) })
            } catch let error as PersistenceError {
                try Task.checkCancellation()
                if exchange(&reported, with: error) != error { await self(error) }
            }
            await didFail()
            try await clock.sleep(for: wait)
            wait = min(wait * 2, .seconds(30))
        }
    }
}
