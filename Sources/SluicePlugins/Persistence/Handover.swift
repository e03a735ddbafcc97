/// The last writes that are under way in this process, by location.
///
/// A screen that is closed and opened again at once must read what it has just saved, and not find its file in use.
enum Handover {
    private static let newest = Locked<[String: Gate]>([:])

    /// Opens when all the last writes to `location` that have begun are over.
    static func pending(at location: String) -> Gate? {
        newest.withLock { $0[location] }
    }

    /// Returns the write that this one must wait for.
    static func begin(_ gate: Gate, at location: String) -> Gate? {
        newest.withLock { $0.updateValue(gate, forKey: location) }
    }

    static func end(_ gate: Gate, at location: String) {
        newest.withLock { if $0[location] === gate { $0[location] = nil } }
        gate.open()
    }
}
