import Dispatch

package enum MainQueue {
    /// Whether the caller is on it. Asking the thread would not do: on Linux the main actor is not always on the main
    /// thread.
    package static var isCurrent: Bool { DispatchQueue.getSpecific(key: key) != nil }

    private static let key = {
        let key = DispatchSpecificKey<Bool>()
        DispatchQueue.main.setSpecific(key: key, value: true)
        return key
    }()
}
