import Sluice

/// One instance of a scope, as the item of a sheet or an element of a navigation path.
///
/// It is equal to itself for as long as the instance lives, whatever happens to its state, so an edit does not present
/// it again. After the instance has ended, its store keeps the last state for the closing animation to draw.
public struct Presented<State>: Identifiable, Hashable {
    /// The store for the presented view.
    public let store: ChildStore<State>

    /// The identity of the instance.
    public var id: some Hashable { store.instanceID }

    /// Whether both are the same instance.
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.id == rhs.id }

    /// Hashes the identity of the instance.
    public func hash(into hasher: inout Hasher) { hasher.combine(id) }
}
