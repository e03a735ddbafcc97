/// What middleware can do: read the state, send messages and run effects, all within its own instance.
///
/// A context may be kept, and used later on the store's actor. It does not keep the store alive. Once the store or the
/// instance has ended, it does nothing and reads the last state.
public struct MiddlewareContext<State>: EventHandler, ActionHandler, StateProvider {
    let vantage: Vantage<State>
    var occasion: Occasion

    @inline(__always) init(_ vantage: Vantage<State>, _ occasion: Occasion) {
        self.vantage = vantage
        self.occasion = occasion
    }

    init(starting vantage: Vantage<State>) {
        self.init(vantage, Occasion(cause: vantage.instance.engine.current, sender: vantage.instance))
    }

    /// Creates a context at the root of a store: to call a middleware's `handle` yourself, or to reach an instance.
    public init(_ store: Store<State>) {
        self.init(store.vantage, Occasion(cause: nil, sender: store.vantage.instance))
    }

    /// The cause of the message that this context was made for. It is nil in the `start` of a store.
    public var cause: Cause? { occasion.cause }

    @inline(__always) private var instance: Instance { vantage.instance }

    /// The parent of what is sent now: the message being handled, or else the one that this context was made for.
    @inline(__always) private var parent: Cause? {
        occasion.isDetached ? nil : instance.engine.current ?? cause
    }

    // MARK: Reading

    /// The state as it is now.
    public var state: State { vantage.checkedState }

    /// Reads the state from inside an effect's body.
    public var getState: GetState<State> { GetState(vantage) }

    /// The store's clock.
    public var clock: StoreClock { instance.engine.clock }

    /// Where the store's tasks run while they are off its actor: nil, except in a test.
    ///
    /// Give it to any task that you start yourself, such as a last write that must outlive the store, and that task
    /// stays within the test's steps.
    public var taskExecutor: (any TaskExecutor)? { instance.engine.isolation.taskExecutor }

    /// Calls `observer` now, and after every action that reaches this instance or may have changed it.
    public func subscribe(_ observer: @escaping (State) -> Void) -> StateSubscription {
        vantage.subscribe(observer)
    }

    /// Calls `observer` now, and whenever the value at `keyPath` changes, whichever reducer changed it.
    public func subscribe<Value: Equatable>(
        to keyPath: KeyPath<State, Value>, _ observer: @escaping (Value) -> Void
    ) -> StateSubscription {
        vantage.subscribe(to: keyPath, observer)
    }

    // MARK: Sending

    /// Sends an event. While a message is being handled, it only queues.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) {
        if instance.isReachable() { instance.engine.send(event, from: instance, parent: parent, site: site) }
    }

    /// Sends an event that begins a chain of its own, and waits for every effect that it causes.
    public nonisolated(nonsending) func dispatchAndWait(_ event: any EventProtocol, from site: CallSite) async
    {
        await instance.dispatchAndWait(event, from: site)
    }

    /// Sends an action. While a message is being handled, it only queues.
    public func trigger(_ action: any ActionProtocol, from site: CallSite) {
        if instance.isReachable() { instance.engine.send(action, from: instance, parent: parent, site: site) }
    }

    /// Queues all the actions, in order, ahead of any that they cause.
    public func trigger(_ actions: [any ActionProtocol], fileID: StaticString = #fileID, line: UInt = #line) {
        guard instance.isReachable() else { return }
        instance.engine.round {
            for action in actions { trigger(action, fileID: fileID, line: line) }
        }
    }

    /// Runs an effect, until it ends, is cancelled, or its instance ends.
    @discardableResult
    public func run(_ stream: ActionStream, fileID: StaticString = #fileID, line: UInt = #line)
        -> EffectHandle
    {
        run(stream, for: nil, site: CallSite(fileID: fileID, line: line))
    }

    /// Runs the effect that a producer makes from the state as it is now.
    @discardableResult
    public func run(
        producer: some SideEffectProducer<State>, fileID: StaticString = #fileID, line: UInt = #line
    ) -> EffectHandle {
        run(producer.execute(getState: getState), fileID: fileID, line: line)
    }

    @discardableResult
    func run(_ stream: ActionStream, for event: (any EventProtocol)?, site: CallSite) -> EffectHandle {
        guard instance.isReachable() else { return EffectHandle(run: nil) }
        return EffectHandle(run: Run.start(stream, in: instance, cause: parent, event: event, site: site))
    }

    /// The way into this instance from other threads. What is sent through it has this context's message as its parent.
    public var inbox: StoreInbox { StoreInbox(of: instance, cause: cause) }

    /// A context whose messages and effects have no cause, so that each message begins a chain of its own.
    ///
    /// Use it for work that outlasts the event that set it off, such as a repeating timer: `dispatchAndWait` does not
    /// wait for it, and its actions do not join that event's trace or undo step.
    public func detached() -> MiddlewareContext {
        MiddlewareContext(vantage, Occasion(cause: nil, sender: occasion.sender, isDetached: true))
    }

    // MARK: Misuse

    /// Tells the store's `onIssue` of a mistake in how this middleware is used. Keep users' data out of the text.
    public func reportIssue(_ description: String) {
        guard instance.engine.checkActor() else { return }
        instance.engine.issues.report(.fromMiddleware(description, cause: cause))
    }

    /// Stops the report that nothing took a message of this type, for messages that the app is free to ignore.
    public func allowUntaken(_ type: Any.Type) {
        if instance.engine.checkActor() { instance.engine.issues.allowUntaken(type) }
    }

    // MARK: Instances

    /// The address of the instance that sent the message.
    public var senderAddress: InstanceAddress { occasion.sender.address }

    /// Which instance of a scope the message came from, itself or from beneath; nil if it came from elsewhere.
    public func sender<Child, ID>(in scope: Scope<State, Child, ID>) -> ID? {
        let child = occasion.sender.ancestor(at: instance.depth + 1)
        guard child.parent === instance, let node = child.node else { return nil }
        return node.isInstance(of: scope.key.placed(at: vantage.path)) ? scope.restoreID(node.id) : nil
    }

    /// The context of one instance of a scope. What is sent through it comes from that instance.
    public func child<Child, ID>(_ scope: Scope<State, Child, ID>, id: ID) -> MiddlewareContext<Child>? {
        vantage.child(in: scope, id: id).map(moved(to:))
    }

    /// The context of the instance of an optional scope, if there is one.
    public func child<Child>(_ scope: Scope<State, Child, OptionalID>) -> MiddlewareContext<Child>? {
        vantage.child(in: scope, id: nil).map(moved(to:))
    }

    /// The context of the instance of a scope over a property.
    public func child<Child>(_ scope: Scope<State, Child, PropertyID>) -> MiddlewareContext<Child> {
        moved(to: vantage.child(in: scope))
    }

    /// The context of one part of the state, in the same instance: the way to a scope that was lifted by `keyPath`.
    public func child<Part>(_ keyPath: KeyPath<State, Part>) -> MiddlewareContext<Part> {
        moved(to: vantage.part(keyPath))
    }

    /// The contexts of all the instances of a scope, in order. To broadcast, send through each.
    public func children<Child, ID>(in scope: Scope<State, Child, ID>) -> [MiddlewareContext<Child>] {
        vantage.liveGroup(for: scope)?.uniqueMembers.compactMap { $0.vantage.map(moved(to:)) } ?? []
    }

    private func moved<Other>(to vantage: Vantage<Other>) -> MiddlewareContext<Other> {
        MiddlewareContext<Other>(vantage, occasion)
    }
}
