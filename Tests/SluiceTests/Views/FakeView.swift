import Observation
import Synchronization

/// What SwiftUI does with a view: it evaluates the body once, and notes when something that it read changes.
final class FakeView: Sendable {
    private let invalid = Atomic(false)

    init(body: () -> Void) {
        withObservationTracking(body) { [self] in invalid.store(true, ordering: .relaxed) }
    }

    var isInvalid: Bool { invalid.load(ordering: .relaxed) }
}
