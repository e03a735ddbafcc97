/// Holds the state, and runs the middleware and reducers that change it.
///
/// ```swift
/// let store = Store(initialState: Counter(), feature: counter())
/// store.dispatch(CounterEvent.didTapPlus)
/// print(store.count)
/// ```
///
/// A store belongs to one actor, and is not `Sendable`: other threads use its ``inbox``. Sending is synchronous. When
/// the store is idle, `dispatch` returns with the state reduced and the subscribers told; inside a handler it only
/// queues. Releasing the store cancels its effects.
public final class Store<State>: StoreProtocol, ViewFacingStore, ActionHandler {
    @usableFromInline let reader: StateReader
    private let root: Instance
    private let engine: Engine

    /// The caller is on the environment's actor.
    init(_ state: State, lines: [Line], _ environment: StoreEnvironment) {
        root = Engine.start(state, lines, environment)
        engine = root.engine
        reader = StateReader(root)
    }

    deinit { engine.close() }

    // MARK: Sending

    /// Sends an event to the middleware.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) {
        root.dispatch(event, from: site)
    }

    /// Sends an action through the middleware to the reducers.
    public func trigger(_ action: any ActionProtocol, from site: CallSite) {
        if engine.checkActor() {
            engine.send(action, in: Actions.self, from: root, parent: engine.current, site: site)
        }
    }

    /// Queues all the actions, in order, ahead of any that they cause.
    public func trigger(_ actions: [any ActionProtocol], fileID: StaticString = #fileID, line: UInt = #line) {
        MiddlewareContext(self).trigger(actions, fileID: fileID, line: line)
    }

    /// Runs an effect.
    @discardableResult
    public func run(_ stream: ActionStream, fileID: StaticString = #fileID, line: UInt = #line)
        -> EffectHandle
    {
        MiddlewareContext(self).run(stream, fileID: fileID, line: line)
    }

    /// Runs effects one after another.
    @discardableResult
    public func run(_ streams: [ActionStream], fileID: StaticString = #fileID, line: UInt = #line)
        -> EffectHandle
    {
        run(.concat(streams), fileID: fileID, line: line)
    }

    /// The way into this store from other threads.
    public var inbox: StoreInbox { StoreInbox(of: root, cause: nil) }

    // MARK: Reading

    /// The state as it is now.
    ///
    /// A view that reads it is invalidated by every action that a reducer takes. Read a field, as `store.title`, to be
    /// invalidated only when that changes.
    public var state: State { reader.observed(.anyWrite, as: State.self) }

    /// The whole store as a view should hold it: unable to trigger actions.
    public var viewStore: ChildStore<State> { self[asChild: ()] }

    /// The same as ``viewStore``.
    @inlinable public subscript(asChild _: Void) -> ChildStore<State> { ChildStore(reader, of: self) }

    /// For the test kit, whose store must end when the test does, whatever a view model still holds.
    package var unretainingViewStore: ChildStore<State> { ChildStore(reader, of: reader) }

    // MARK: Misuse

    /// Told of each mistake that the store survives. By default it writes to standard error.
    ///
    /// The first handler that you set is also told of the issues that arose while the store was being made.
    public var onIssue: (StoreIssue) -> Void {
        get {
            engine.checkActor()
            return engine.issues.handler
        }
        set {
            engine.checkActor()
            engine.issues.handler = newValue
        }
    }

    /// Where a synchronous chain of messages is taken for a loop and stopped.
    public var chainLimits: ChainLimits {
        get {
            engine.checkActor()
            return engine.loopGuard.limits
        }
        set {
            engine.checkActor()
            engine.loopGuard.limits = newValue
        }
    }

    /// Stops the report that nothing took a message of this type. A ``SideEffectError`` is always reported.
    public func allowUntaken(_ type: Any.Type) { MiddlewareContext(self).allowUntaken(type) }

    /// Cancels the running effects that the message with this number caused.
    package func cancelEffects(inChain root: Cause.ID) {
        let runs = self.root.subtree.flatMap { $0.existingEffects?.runs.all ?? [] }
        Run.cancel(runs.filter { $0.awaitedChain == root })
    }

    /// The types of the messages that its living instances name.
    package var namedTypes: [Any.Type] {
        root.subtree.flatMap { $0.layout?.object.items.compactMap { $0.signature?.handled.type } ?? [] }
    }

    /// The effects that are running, oldest first.
    package var runningEffects: [EffectRecord] {
        root.subtree.flatMap { $0.existingEffects?.runs.all ?? [] }.map(\.record).sorted { $0.id < $1.id }
    }
}

extension MiddlewareContext {
    /// The address that the store gives, or would give, to the instance at the end of `path`.
    package func address(of path: [InstanceStep]) -> InstanceAddress {
        reader.instance.place.address(of: path)
    }

    /// Whether an action from an address reaches any reducer.
    package func hasReducer(of action: any ActionProtocol, from address: InstanceAddress) -> Bool {
        reader.instance.isReachable() && reader.instance.descendant(at: address).isReducer(of: action)
    }

    /// A context for sending as the instance at an address, which may have ended. Nil if a scope is unknown.
    package func sender(at address: InstanceAddress, orNewest: Bool) -> (
        context: MiddlewareContext<Void>, isAlive: Bool
    )? {
        let instance = reader.instance.descendant(at: address, orNewest: orNewest)
        guard instance.depth == address.steps.count else { return nil }
        return (MiddlewareContext<Void>(starting: StateReader(instance)), instance.isAlive)
    }

    /// Creates a context at the root of a store: to call a middleware's `handle` yourself, or to reach an instance.
    ///
    /// What is sent through one of its children is as if that child had sent it.
    public init(_ store: Store<State>) {
        self.init(store.viewStore)
    }
}
