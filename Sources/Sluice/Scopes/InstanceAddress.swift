import Synchronization

/// Which instance a message came from: the scopes on the way down from the root, each with an id.
public struct InstanceAddress: Hashable, Sendable, CustomStringConvertible {
    /// One scope on the way down, and the instance of it.
    public struct Step: Hashable, @unchecked Sendable {
        /// The path to the scope from the state of the instance above, such as `list.movies`.
        public let scope: String
        /// The id of the instance, where the scope has ids. It is the user's data, so treat it as a payload.
        // Unchecked because an id is only ever hashed, compared and printed.
        public let id: (any Hashable)?

        /// Creates a step.
        public init(scope: String, id: (any Hashable)? = nil) {
            self.scope = scope
            self.id = id
        }

        /// Whether both name the same instance of the same scope.
        public static func == (lhs: Step, rhs: Step) -> Bool {
            lhs.scope == rhs.scope && lhs.id.map { AnyHashable($0) } == rhs.id.map { AnyHashable($0) }
        }

        /// Hashes the scope and the id.
        public func hash(into hasher: inout Hasher) {
            hasher.combine(scope)
            hasher.combine(id.map { AnyHashable($0) })
        }
    }

    let node: AddressNode?

    /// The address of the store itself.
    public static let root = InstanceAddress(node: nil)

    init(node: AddressNode?) { self.node = node }

    /// Creates an address from its steps, outermost first, for ``Reducer/reduce(_:action:at:)``.
    public init(_ steps: [Step]) {
        node = steps.reduce(nil) { AddressNode(parent: $0, scope: .named($1.scope), id: $1.id) }
    }

    /// The steps from the root, outermost first.
    public var steps: [Step] { nodes.map { Step(scope: $0.scopeName, id: $0.id) } }

    /// Whether this is the address of the store itself.
    public var isRoot: Bool { node == nil }

    /// The names of the scopes, such as `session/movies`, without the ids.
    public var description: String { isRoot ? "root" : nodes.map(\.scopeName).joined(separator: "/") }

    /// Whether both have the same steps.
    public static func == (lhs: InstanceAddress, rhs: InstanceAddress) -> Bool {
        lhs.node === rhs.node || lhs.steps == rhs.steps
    }

    /// Hashes the steps.
    public func hash(into hasher: inout Hasher) { hasher.combine(steps) }

    var nodes: [AddressNode] { node.map { sequence(first: $0, next: \.parent).reversed() } ?? [] }
}

/// The last step of an address, linked to the ones before, so that an address is passed as one pointer.
final class AddressNode: Sendable {
    enum ScopeReference {
        case live(ScopeKey)
        case named(String)
    }

    let parent: AddressNode?
    /// The number of steps, this one included.
    let depth: Int
    private let scope: ScopeReference
    nonisolated(unsafe) let id: (any Hashable)?
    private let lastPosition = Atomic(0)

    init(parent: AddressNode?, scope: ScopeReference, id: (any Hashable)?) {
        self.parent = parent
        self.scope = scope
        self.id = id
        depth = (parent?.depth ?? 0) + 1
    }

    /// Where in its collection the instance was last seen: a hint that spares the search for its id.
    var position: Int {
        get { lastPosition.load(ordering: .relaxed) }
        set { lastPosition.store(newValue, ordering: .relaxed) }
    }

    var scopeName: String {
        switch scope {
        case .live(let key): key.name
        case .named(let name): name
        }
    }

    func isInstance(of key: ScopeKey) -> Bool {
        switch scope {
        case .live(let own): own.matches(key)
        case .named(let name): key.name == name
        }
    }
}

/// How far down a sender's address the lifts around a reducer have come.
@usableFromInline
struct AddressCursor {
    let sender: AddressNode?
    var depth = 1

    /// The step for the next scope down.
    var node: AddressNode? {
        var node = sender
        while let current = node, current.depth > depth { node = current.parent }
        return node?.depth == depth ? node : nil
    }

    var deeper: AddressCursor { AddressCursor(sender: sender, depth: depth + 1) }
}

extension [ScopeKey] {
    /// Whether an address goes through these scopes, from the root down.
    func lead(to path: [AddressNode]) -> Bool {
        count <= path.count && zip(self, path).allSatisfy { $1.isInstance(of: $0) }
    }
}
