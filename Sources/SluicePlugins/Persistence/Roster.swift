/// The keepers that one middleware has started, in any store or instance, until each has made its last write.
final class Roster<Part: Codable & Equatable & Sendable>: Sendable {
    private struct Members {
        /// By the order in which they started.
        var running: [Int: Keeper<Part>] = [:]
        var closing: [Int: Keeper<Part>] = [:]
        var started = 0
        /// What a wait for the load throws while none is running.
        var idleError: (any Error)?
        /// Why an edit was lost with its instance, until a flush has said so.
        var loss: PersistenceError?
    }

    private let members: Locked<Members>

    /// - Parameter unstarted: What to throw until the first keeper is added, if that is a mistake.
    init(unstarted: PersistenceError?) {
        members = Locked(Members(idleError: unstarted))
    }

    /// Returns the number by which to end the keeper.
    func add(_ keeper: Keeper<Part>) -> Int {
        members.withLock {
            $0.started += 1
            $0.running[$0.started] = keeper
            return $0.started
        }
    }

    func end(_ number: Int, on executor: (any TaskExecutor)?) {
        let keeper = members.withLock {
            let keeper = $0.running.removeValue(forKey: number)
            ($0.closing[number], $0.idleError) = (keeper, keeper?.loadError)
            return keeper
        }
        keeper?.end(on: executor) { [members] loss in
            members.withLock { ($0.closing[number], $0.loss) = (nil, $0.loss ?? loss) }
        }
    }

    func waitUntilLoaded() async throws {
        for (number, keeper) in members.withLock({ $0.running }).sorted(by: { $0.key < $1.key }) {
            try await keeper.waitForFirstTry()
            if let error = keeper.loadError, members.withLock({ $0.running[number] != nil }) { throw error }
        }
        if let error = members.withLock({ $0.running.isEmpty ? $0.idleError : nil }) { throw error }
    }

    func flush() async throws {
        let before = members.withLock { $0 }
        if before.started == 0, let error = before.idleError { throw error }
        let failure = await Self.flush(before.running.merging(before.closing) { keeper, _ in keeper })
        // Thrown for ever, one row's loss would hide whether the others are saved.
        let loss = members.withLock { $0.running.isEmpty ? $0.loss : $0.loss.take() }
        if let error = loss ?? before.loss ?? failure { throw error }
    }

    /// Flushes all at once, so that one that is slow or fails holds up no other. Returns the oldest one's failure.
    private static func flush(_ keepers: [Int: Keeper<Part>]) async -> (any Error)? {
        await withTaskGroup(of: (number: Int, error: any Error)?.self) { group in
            for (number, keeper) in keepers {
                group.addTask {
                    do { try await keeper.flush() } catch { return (number, error) }
                    return nil
                }
            }
            return await group.compactMap { $0 }.min { $0.number < $1.number }?.error
        }
    }
}
