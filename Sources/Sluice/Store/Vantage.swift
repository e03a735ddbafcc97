/// The home of a store's state.
///
/// It is a pointer rather than a property so that parts can be read without copying the whole. Only reducers write
/// through it, and a read meanwhile is refused. It lives as long as the engine, which every reader
/// holds.
final class StateStorage<State> {
    let pointer = UnsafeMutablePointer<State>.allocate(capacity: 1)

    init(_ state: State) { pointer.initialize(to: state) }

    deinit {
        pointer.deinitialize(count: 1)
        pointer.deallocate()
    }
}

/// One part of one instance's state, as a middleware or a view sees it.
@usableFromInline
final class Vantage<State> {
    let instance: Instance
    let footprint: Footprint
    let path: StatePath
    /// Into the ``StateStorage``, when only stored properties lie between the root and this state.
    private let pointer: UnsafePointer<State>?
    @exclusivity(unchecked) private var compute: (() -> State)?

    init(
        instance: Instance, footprint: Footprint = .whole, path: StatePath = .whole,
        pointer: UnsafePointer<State>? = nil, compute: (() -> State)? = nil
    ) {
        self.instance = instance
        self.footprint = footprint
        self.path = path
        self.pointer = pointer
        self.compute = compute
    }

    var state: State { pointer?.pointee ?? compute.unsafelyUnwrapped() }

    /// The state for a caller that might be anywhere.
    var checkedState: State {
        if instance.engine.checkActor() { instance.engine.checkRead() }
        return state
    }

    /// Lends the state without copying it. The caller sees to it that no reducer runs meanwhile.
    @inline(__always) func withState<Result>(_ body: (State) -> Result) -> Result {
        if let pointer { body(pointer.pointee) } else { body(compute.unsafelyUnwrapped()) }
    }

    /// A closure that lends the state to `observer`, for the engine to call.
    func lending(to observer: @escaping (State) -> Void) -> () -> Void {
        if let pointer { { observer(pointer.pointee) } } else { { [self] in observer(state) } }
    }

    /// Keeps the last state of an instance that has ended.
    func freeze(_ state: State) { compute = { state } }

    func part<Part>(_ keyPath: KeyPath<State, Part>) -> Vantage<Part> {
        let (footprint, path) = (footprint.narrowed(to: keyPath), path.appending(StatePath(keyPath)))
        guard let pointer = pointer?.pointer(to: keyPath) else {
            return Vantage<Part>(instance: instance, footprint: footprint, path: path) { [self] in
                withState { $0[keyPath: keyPath] }
            }
        }
        return Vantage<Part>(instance: instance, footprint: footprint, path: path, pointer: pointer)
    }

    func part<Part>(_ lens: Lens<State, Part>) -> Vantage<Part> {
        let (footprint, path) = (
            footprint.narrowed(to: nil as KeyPath<State, Part>?), path.appending(lens.path)
        )
        return Vantage<Part>(instance: instance, footprint: footprint, path: path) { [self] in
            withState(lens.get)
        }
    }
}
