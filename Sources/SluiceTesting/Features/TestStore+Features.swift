import Sluice

/// What only features do: broadcasts, messages for an ancestor, and dismissal.
///
/// A feature that is tested alone has no parent, so the test stands in for one. A strict test expects what is sent
/// upwards in the order that it was handled, among the actions.
extension TestStore {
    /// Shared state, as the feature under test sees it.
    public subscript<Value>(shared: SharedState<Value>) -> Value { viewStore[shared] }

    /// A value derived from the state as it is now.
    public subscript<Value>(derived: Derived<State, Value>) -> Value { viewStore[derived] }

    /// Broadcasts an action, lets the store settle, and checks what that action did to the whole state.
    public func broadcast(
        _ action: any ActionProtocol, from instance: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) {
        sendAction(from: instance, at: SourceLine(fileID, filePath, line), changes: changes) {
            $0.broadcast(action, fileID: fileID, line: line)
        }
    }

    /// Checks that the next action was this one, that it was broadcast, and what all its reducers did to the state.
    public func expect(
        broadcast action: any ActionProtocol, from sender: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line,
        changes: (inout State) -> Void = { _ in }
    ) {
        check(expectation(.broadcast, action, from: sender), changes, at: SourceLine(fileID, filePath, line))
    }

    /// Checks that the feature next sent this event, and that nothing in it took the event, so that a parent would.
    public func expect(
        event: any EventProtocol, from sender: InstancePath<State> = .root, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        take(expectation(.upwardEvent, event, from: sender), at: SourceLine(fileID, filePath, line))
    }

    /// Checks the type of the event that the feature next sent upwards, and returns the event for a closer look.
    @discardableResult
    public func expect<Event: EventProtocol>(
        event type: Event.Type, from sender: InstancePath<State> = .root, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) -> Event? {
        let expectation = expectation(.upwardEvent, type, from: sender)
        return take(expectation, at: SourceLine(fileID, filePath, line))?.message as? Event
    }

    /// Checks that the feature next sent this action, and that none of its reducers took it, so that a parent's would.
    public func expect(
        upwardAction action: any ActionProtocol, from sender: InstancePath<State> = .root,
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        take(expectation(.upwardAction, action, from: sender), at: SourceLine(fileID, filePath, line))
    }

    /// Checks that the feature, or one inside it, next asked to be dismissed.
    ///
    /// The feature under test has nothing to be removed from, so its state stays. For one inside it, `changes` removes
    /// it from its optional or collection.
    public func expectDismissal(
        from sender: InstancePath<State> = .root, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line, changes: (inout State) -> Void = { _ in }
    ) {
        expect(
            DismissalAction(), from: sender, fileID: fileID, filePath: filePath, line: line, changes: changes)
    }
}
