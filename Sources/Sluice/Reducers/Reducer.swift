/// The only thing that changes state: a function of the state and an action, with no side effects.
///
/// A reducer names the type of action that it takes, and receives only that.
///
/// ```swift
/// let counter = Reducer<Int> { (count, action: CounterAction) in
///     switch action {
///     case .increase: count += 1
///     case .reset: count = 0
///     }
/// }
/// ```
///
/// Name `any ActionProtocol` to take every action, or `any Tracked & ActionProtocol` to take a family of them.
public struct Reducer<State>: Sendable {
    /// Composition is flat: however reducers were combined, they are one list, so the stack never grows with it.
    var steps: [ReducerStep<State>] = []
    /// Makes the scopes that the steps go through known to a store.
    var mounts: [@Sendable (Vantage<State>) -> Void] = []
    /// What each of the combined reducers was last lifted by: a key path, `\.self` if nothing, or nil for a lens.
    package var owners: [(AnyKeyPath & Sendable)?] = []

    /// Creates a reducer that changes the state in place.
    @inlinable
    public init<Action>(_ body: @escaping @Sendable (inout State, Action) -> Void) {
        self.init(taking: HandledType(Action.self)) { state, action, _ in
            body(&state, Routed.action(action))

        }
    }

    /// Creates a reducer that returns the new state.
    @inlinable
    public init<Action>(pure body: @escaping @Sendable (State, Action) -> State) {
        self.init { (state: inout State, action: Action) in state = body(state, action) }
    }

    /// Creates a reducer that reads the whole state and may write only one part of it.
    ///
    /// The whole is the state as this reducer found it. It shares storage with the part, so writing to a collection
    /// in the part copies that collection.
    public init<Part, Action>(
        writing keyPath: WritableKeyPath<State, Part> & Sendable,
        _ body: @escaping @Sendable (inout Part, State, Action) -> Void
    ) {
        self.init { (state: inout State, action: Action) in
            let whole = state
            body(&state[keyPath: keyPath], whole, action)
        }
        steps[0].footprints = [Footprint.whole.widened(by: keyPath)]
        owners = [keyPath]
    }

    @usableFromInline
    init(
        taking handled: HandledType,
        apply: @escaping @Sendable (inout State, any ActionProtocol, AddressCursor) -> Void
    ) {
        steps = [ReducerStep(handled: handled, apply: apply)]
        owners = [\State.self]
    }

    init() {}

    /// Applies an action in place, as a store would for an action sent from `address`.
    public func reduce(
        into state: inout State, action: any ActionProtocol, at address: InstanceAddress = .root
    ) {
        let path = address.nodes
        for step in steps where step.handled.admits(action) && step.scopes.lead(to: path) {
            step.apply(&state, action, AddressCursor(sender: address.node))
        }
    }

    /// Returns the state after an action.
    public func reduce(_ state: State, action: any ActionProtocol, at address: InstanceAddress = .root)
        -> State
    {
        var state = state
        reduce(into: &state, action: action, at: address)
        return state
    }

    /// Whether any of the combined reducers would be given an action sent from `address`.
    public func takes(_ action: any ActionProtocol, at address: InstanceAddress = .root) -> Bool {
        let path = address.nodes
        return steps.contains { $0.handled.admits(action) && $0.scopes.lead(to: path) }
    }

    /// The types that the combined reducers name, protocols included, in order and each once.
    public var actionTypes: [Any.Type] {
        var seen: Set<ObjectIdentifier> = []
        return steps.map(\.handled.type).filter { seen.insert(ObjectIdentifier($0)).inserted }
    }

    /// The types of the ids of the scopes that it was lifted by, each once. Decoding an ``InstanceAddress`` needs them.
    public var idTypes: [Any.Type] {
        var seen: Set<ObjectIdentifier> = []
        return steps.flatMap(\.scopes).compactMap(\.idType).filter {
            seen.insert(ObjectIdentifier($0)).inserted
        }
    }
}

/// One reducer as the user wrote it, with all the lifts that have been applied to it.
struct ReducerStep<State>: Sendable {
    let handled: HandledType
    /// The scopes that an action's address must begin with, outermost first.
    var scopes: [ScopeKey] = []
    /// What it may write in the state of each instance from the outermost down to its own.
    var footprints: [Footprint] = [.whole]
    let apply: @Sendable (inout State, any ActionProtocol, AddressCursor) -> Void
}
