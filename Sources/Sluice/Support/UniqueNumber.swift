import Synchronization

private let lastUniqueNumber = Atomic<UInt64>(0)

/// A number that this process has not given out before, higher than those that it has. It is never zero.
@usableFromInline package func uniqueNumber() -> UInt64 {
    lastUniqueNumber.add(1, ordering: .relaxed).newValue
}
