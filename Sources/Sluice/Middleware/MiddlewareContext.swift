/// What middleware can do: read the state, send messages and run effects, all within its own instance.
///
/// A context may be kept, and used later on the store's actor. It does not keep the store alive. Once the store or the
/// instance has ended, it does nothing and reads the last state.
public struct MiddlewareContext<State>: EventHandler, ActionHandler, StateProvider {
    @usableFromInline let reader: StateReader
    var origin: MessageOrigin

    @inline(__always) init(_ reader: StateReader, _ origin: MessageOrigin) {
        self.reader = reader
        self.origin = origin
    }

    init(starting reader: StateReader) {
        self.init(reader, MessageOrigin(cause: reader.instance.engine.current, sender: reader.instance))
    }

    /// The cause of the message that this context was made for. It is nil in the `start` of a store.
    public var cause: Cause? { origin.cause }

    @inline(__always) private var instance: Instance { reader.instance }

    /// The parent of what is sent now: the message being handled, or else the one that this context was made for.
    @inline(__always) private var parent: Cause? {
        origin.kind == .detached || origin.kind == .background ? cause : instance.engine.current ?? cause
    }

    // MARK: Reading

    /// The state as it is now.
    @inlinable public var state: State {
        // With a getter, reading one field would leave a whole state in the frame of each middleware on the stack.
        unsafeAddress { reader.address.typed(as: State.self) }
    }

    /// The value of a dependency here.
    public subscript<Value>(dependency: StoreDependency<Value>) -> Value {
        let engine = instance.engine
        let value =
            instance.providers.value(of: dependency.key) {
                if engine.checkActor() { engine.issues.reportOnce($0) }
            } as! Value
        guard engine.router.isMonitored else { return value }
        return instance.effectMonitors.reduce(value) { $1.wrap(dependency: $0) }
    }

    /// The shared state of the nearest owner, as it is now.
    @inlinable public subscript<Value>(shared: SharedState<Value>) -> Value {
        reader.source(of: shared).value(as: Value.self)
    }

    /// A derived value, as it is now.
    @inlinable public subscript<Value>(derived: Derived<State, Value>) -> Value {
        reader.source(of: derived.formula).value(as: Value.self)
    }

    /// Reads the state from inside an effect's body.
    public var getState: GetState<State> { GetState(reader) }

    /// The store's clock.
    public var clock: StoreClock { instance.engine.clock }

    /// Where the store's tasks run while they are off its actor: nil, except in a test.
    ///
    /// Give it to any task that you start yourself, such as a last write that must outlive the store, and that task
    /// stays within the test's steps.
    public var taskExecutor: (any TaskExecutor)? { instance.engine.isolation.taskExecutor }

    /// Calls `observer` now, and after every action that reaches this instance or may have changed it.
    public func subscribe(_ observer: @escaping (State) -> Void) -> StateSubscription {
        reader.subscribe(observer)
    }

    /// Calls `observer` now, and whenever the value at `keyPath` changes, whichever reducer changed it.
    public func subscribe<Value: Equatable>(
        to keyPath: KeyPath<State, Value>, _ observer: @escaping (Value) -> Void
    ) -> StateSubscription {
        reader.subscribe(to: PartSource(reader.part(StatePart(keyPath))), observer)
    }

    /// Calls `observer` now, and whenever shared state changes.
    public func subscribe<Value: Equatable>(
        to shared: SharedState<Value>, _ observer: @escaping (Value) -> Void
    ) -> StateSubscription {
        reader.subscribe(to: reader.source(of: shared), observer)
    }

    /// Calls `observer` now, and whenever a derived value changes.
    public func subscribe<Value: Equatable>(
        to derived: Derived<State, Value>, _ observer: @escaping (Value) -> Void
    ) -> StateSubscription {
        reader.subscribe(to: reader.source(of: derived.formula), observer)
    }

    // MARK: Sending

    /// Sends an event. While a message is being handled, it only queues.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) {
        send(event, in: Events.self, from: site, reach: reader.reach)
    }

    /// Sends an event that begins a chain of its own, and waits for every effect that it causes.
    public nonisolated(nonsending) func dispatchAndWait(
        _ event: any EventProtocol, cancellingEffects: Bool, from site: CallSite
    ) async {
        await instance.dispatchAndWait(
            event, cancellingEffects: cancellingEffects, from: site, reach: reader.reach)
    }

    /// Sends an action. While a message is being handled, it only queues.
    public func trigger(_ action: any ActionProtocol, from site: CallSite) {
        send(action, in: Actions.self, from: site, reach: reader.reach)
    }

    /// Queues all the actions, in order, ahead of any that they cause.
    public func trigger(_ actions: [any ActionProtocol], fileID: StaticString = #fileID, line: UInt = #line) {
        guard instance.isReachable() else { return }
        instance.engine.round {
            for action in actions { trigger(action, fileID: fileID, line: line) }
        }
    }

    /// Sends an action to this feature and to every feature beneath it that handles its type, once each, parents first.
    ///
    /// It is one message. It never rises, and it skips the instances that it creates.
    public func broadcast(_ action: any ActionProtocol, fileID: StaticString = #fileID, line: UInt = #line) {
        send(
            action, in: Actions.self, from: CallSite(fileID: fileID, line: line),
            reach: .broadcast(from: instance))
    }

    /// Removes this feature from the nearest optional or collection, after whatever it has sent before.
    public func dismiss(fileID: StaticString = #fileID, line: UInt = #line) {
        dispatch(DismissEvent(), fileID: fileID, line: line)
    }

    @inline(__always) private func send<Family: MessageFamily>(
        _ value: Family.Value, in family: Family.Type, from site: CallSite, reach: Reach
    ) {
        if instance.isReachable() {
            instance.engine.send(value, in: family, from: instance, parent: parent, site: site, reach: reach)
        }
    }

    /// Runs an effect, until it ends, is cancelled, or its instance ends.
    ///
    /// If it answers an event whose own synchronous chain ends the instance, as in "save, then close", it runs to its end.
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
        let engine = instance.engine
        let isInBackground = origin.kind == .background
        guard engine.checkActor(),
            instance.isAlive || isInBackground
                || (engine.isInThisRound(instance.endedBy) && engine.isAnsweringEvent(parent))
        else { return EffectHandle(run: nil) }
        let run = Run(
            starting: stream, in: instance, reach: reader.reach, cause: parent, event: event, site: site,
            isInBackground: isInBackground)
        return EffectHandle(run: run)
    }

    /// The way into this instance from other threads. What is sent through it has this context's message as its parent.
    public var inbox: StoreInbox { StoreInbox(of: instance, cause: cause, reach: reader.reach) }

    /// A context whose messages and effects have no cause, so that each message begins a chain of its own.
    ///
    /// Use it for work that outlasts the event that set it off, such as a repeating timer: `dispatchAndWait` does not
    /// wait for it, and its actions do not join that event's trace or undo step.
    public func detached() -> MiddlewareContext {
        MiddlewareContext(reader, MessageOrigin(cause: nil, sender: origin.sender, kind: .detached))
    }

    /// A context for work that many share, or that must wait its turn: it leads back to the message being handled now.
    ///
    /// What it sends keeps that cause however much later it is used, and `dispatchAndWait` neither waits for its effects
    /// nor cancels them. They end with the instance, but one that is run after that lasts until the store ends.
    public func inBackground() -> MiddlewareContext {
        MiddlewareContext(reader, MessageOrigin(cause: parent, sender: origin.sender, kind: .background))
    }

    /// Whether a `dispatchAndWait` may be waiting for what is run now. A test store may wait for any chain.
    public var isAwaited: Bool {
        guard let chain = parent?.root else { return false }
        return instance.engine.issues.isUnderTest || instance.engine.waiter(forChain: chain) != nil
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
    public var senderAddress: InstanceAddress { origin.sender.address }

    /// Which instance of a scope the message came from, itself or from beneath; nil if it came from elsewhere.
    public func sender<Child, ID>(in scope: Scope<State, Child, ID>) -> ID? {
        senderInstance(in: scope.erased).flatMap { Scope<State, Child, ID>.id(from: $0.id) }
    }

    func senderInstance(in scope: AnyScope) -> Instance? {
        origin.sender.ancestor(in: scope.placed(at: reader.part), beneath: instance)
    }

    /// The context of one instance of a scope. What is sent through it comes from that instance, and never rises to this one.
    public func child<Child, ID>(_ scope: Scope<State, Child, ID>, id: ID) -> MiddlewareContext<Child>? {
        reader.child(in: scope.erased, id: scope.row(id)).map(moved(to:))
    }

    /// The context of the instance of an optional scope, if there is one.
    public func child<Child>(_ scope: Scope<State, Child, OptionalID>) -> MiddlewareContext<Child>? {
        reader.child(in: scope.erased, id: nil).map(moved(to:))
    }

    /// The context of the instance of a scope over a property.
    public func child<Child>(_ scope: Scope<State, Child, PropertyID>) -> MiddlewareContext<Child> {
        moved(to: reader.child(in: scope.erased, id: nil).unsafelyUnwrapped)
    }

    /// The context of one part of the state. It belongs to the deepest feature on the way there.
    public func child<Part>(_ keyPath: KeyPath<State, Part>) -> MiddlewareContext<Part> {
        moved(to: reader.child(StatePart(keyPath)))
    }

    /// The contexts of all the instances of a scope, in order.
    public func children<Child, ID>(in scope: Scope<State, Child, ID>) -> [MiddlewareContext<Child>] {
        let instances =
            reader.mount(for: scope.erased)?.instances.filter { $0.isCase(of: scope.erased) } ?? []
        return instances.map { moved(to: StateReader($0, reach: reader.reach)) }
    }

    /// What a feature sends through a child never rises to that feature.
    private func moved<Other>(to child: StateReader) -> MiddlewareContext<Other> {
        let isLimited = origin.kind != .store && child.instance !== instance && child.reach.isDefault
        let reader =
            isLimited ? StateReader(child.instance, part: child.part, reach: .beneath(instance)) : child
        return MiddlewareContext<Other>(reader, origin)
    }
}
