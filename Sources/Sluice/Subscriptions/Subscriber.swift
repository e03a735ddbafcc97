import Synchronization

/// One party to tell when the state may have changed.
///
/// Any thread may hold a subscriber and call ``cancel()``. All else happens on the store's actor, where the
/// observer is also freed, so the last release on another thread touches nothing of the user's.
final class Subscriber: @unchecked Sendable {
    /// Subscribers are told in the order of this number.
    let order: UInt64
    /// What it reads, or nil to hear of every action.
    let footprint: Footprint?
    /// Whether it only invalidates views, and hands the state to nobody.
    var isForViews = false
    private let cancelled = Atomic(false)
    @exclusivity(unchecked) private var observer: (() -> Void)?
    private var instance: Instance?

    init(of instance: Instance, order: UInt64, footprint: Footprint?, observer: @escaping () -> Void) {
        self.instance = instance
        self.order = order
        self.footprint = footprint
        self.observer = observer
    }

    var isCancelled: Bool { cancelled.load(ordering: .relaxed) }
    var isReleased: Bool { observer == nil }

    @inline(__always) func notify() {
        if !isCancelled { observer?() }
    }

    func cancel() { cancelled.store(true, ordering: .relaxed) }

    /// Cancels, and frees the observer.
    func release() {
        cancel()
        // Freeing the observer can run any deinit, which must not find this property half written.
        withExtendedLifetime((observer.take(), instance.take())) {}
    }

    /// Releases it, and lets its instance forget it.
    func unsubscribe() {
        let instance = instance
        release()
        instance?.subscribers.noteRelease()
    }
}

/// The subscribers of one instance, in the order they subscribed.
struct SubscriberList {
    private(set) var all: [Subscriber] = []
    /// Changes whenever `all` does, so that a route knows when to choose again.
    private(set) var version: UInt32 = 0
    private var released: UInt32 = 0

    mutating func append(_ subscriber: Subscriber) {
        all.append(subscriber)
        version &+= 1
    }

    /// Notes that one has been released. Sweeping only when half are gone keeps mass cancellation linear.
    mutating func noteRelease() {
        released += 1
        guard Int(released) * 2 >= all.count else { return }
        all.removeAll(where: \.isReleased)
        (version, released) = (version &+ 1, 0)
    }

    /// Those that may see a change made within `footprints`.
    func affected(by footprints: [Footprint]) -> [Subscriber] {
        all.filter { subscriber in
            subscriber.footprint.map { read in footprints.contains { $0.overlaps(read) } } ?? true
        }
    }
}
