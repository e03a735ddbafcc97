import Sluice

/// Travels in the actions of one history, which learns from it whether exactly one reducer takes them.
final class UndoLink: Sendable {
    let keyPath: AnyKeyPath & Sendable
    let name: String
    private let takers = Locked(0)
    private let isReported = Locked(false)

    init<State, Part>(_ part: KeyPath<State, Part> & Sendable) {
        keyPath = part
        name = Reducer.name(ofPart: part)
    }

    func noteTaker() { takers.withLock { $0 += 1 } }

    /// How many reducers have taken an action since the last call.
    func collectTakers() -> Int { takers.withLock { exchange(&$0, with: 0) } }

    /// True the first time alone, so that a mistake is not reported again with every step.
    func claimReport() -> Bool { isReported.withLock { !exchange(&$0, with: true) } }
}
