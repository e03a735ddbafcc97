import Sluice

/// Brings the app what a session finds along the way, such as that it has set data aside.
package final class Notices: Sendable {
    private enum Way {
        /// What is found during the load is sent with it, so that the app has heard when a wait for the load ends.
        case withLoad([any ActionProtocol])
        case inbox
        /// No store is left to tell.
        case standardError
    }

    private let inbox: StoreInbox?
    private let way = Locked(Way.withLoad([]))

    init(for inbox: StoreInbox?) { self.inbox = inbox }

    func tell(_ notice: any ActionProtocol) {
        let way = way.withLock { way in
            if case .withLoad(let held) = way { way = .withLoad(held + [notice]) }
            return way
        }
        switch way {
        case .withLoad: break
        case .inbox: inbox?.trigger(notice)
        case .standardError: writeToStandardError("Sluice: \(notice)\n")
        }
    }

    /// Returns what the load has found, for its effect to send. Whatever is found later is sent at once.
    package func takeThoseOfLoad() -> [any ActionProtocol] {
        way.withLock { way in
            guard case .withLoad(let held) = way else { return [] }
            way = .inbox
            return held
        }
    }

    func end() {
        guard case .withLoad(let held) = way.withLock({ exchange(&$0, with: .standardError) }) else { return }
        held.forEach(tell)
    }
}
