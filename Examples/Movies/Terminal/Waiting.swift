import MoviesFeature
import Sluice

extension ChildStore<MoviesState> {
    /// Returns when a flag has the given value, when `limit` has passed, or when the task is cancelled.
    @MainActor
    func wait(until flag: KeyPath<MoviesState, Bool>, is expected: Bool, limit: Duration? = nil) async {
        guard state[keyPath: flag] != expected else { return }
        let values = values(of: flag)
        await withTaskGroup { group in
            group.addTask { _ = await values.contains(expected) }
            if let limit { group.addTask { try? await Task.sleep(for: limit) } }
            await group.next()
            group.cancelAll()
        }
    }
}
