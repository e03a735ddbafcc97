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

    /// The steps from the root, outermost first.
    public let steps: [Step]

    /// The address of the store itself.
    public static let root = InstanceAddress([])

    /// Creates an address from its steps, outermost first.
    public init(_ steps: [Step]) { self.steps = steps }

    /// Whether this is the address of the store itself.
    public var isRoot: Bool { steps.isEmpty }

    /// The names of the scopes, such as `session/movies`, without the ids.
    public var description: String { isRoot ? "root" : steps.map(\.scope).joined(separator: "/") }
}
