/// An instance of an optional or a collection. It is an anchor.
final class Member: Instance {
    /// Nil for one that had ended before it was made, as the rows of a closing screen have.
    let group: Group?
    @exclusivity(unchecked) var key: RowID
    /// The number of the last message to have been sent when it began.
    let lastSentBefore: Cause.ID
    /// Where in its collection it was last seen: a hint that saves searching for its id.
    @exclusivity(unchecked) var position = 0
    /// Each case of an enum has a container of its own, and only that one can write the payload back.
    @exclusivity(unchecked) private(set) var container: Container
    /// Its state as it was when it ended.
    @exclusivity(unchecked) var lastState: Snapshot?
    /// Nil for a row.
    @exclusivity(unchecked) var constants: Constants?
    /// The id that its own reducer has given it, until its group has looked.
    var newKey: RowID?
    /// The group's mark for the last time that it was found in the container.
    @exclusivity(unchecked) var lastFound = 0
    /// Whether it has subscribers or scopes.
    private(set) var isObserved = false
    /// For a dialog: whether one of its buttons has been tapped.
    var isAnswered = false

    init(_ key: RowID, in container: Container, at place: Place, beneath parent: Instance, group: Group?) {
        self.key = key
        self.container = container
        self.group = group
        lastSentBefore = parent.engine.lastID
        super.init(at: place, beneath: parent, in: parent.engine)
    }

    override var id: RowID { key }
    override var isReplaced: Bool { !isAlive && group?[key] != nil }

    override func needsToHearOfEdits() {
        if !exchange(&isObserved, with: true) { group?.observe(self) }
    }

    override func readState(_ body: ReadBody) {
        if let last = lastState?.value { return body(last) }
        group?.readContainer { storage in
            precondition(
                read(in: storage, body),
                "Sluice: the state of \(place.name) was changed by something other than a reducer.")
        }
    }

    /// For a screen of a stack that is being dismissed: how many screens have been pushed since that was asked for.
    var sparedScreens: Int? {
        if let replayed = engine.replayed { return replayed.sparedScreens }
        guard container.kind == .stack, let cause = engine.current, let group else { return nil }
        let request = cause.parentType == DismissEvent.self ? cause.parent ?? cause.id : cause.id
        let count = group.count { $0.lastSentBefore >= request }
        return count > 0 ? count : nil
    }

    /// If no child has its id, it has changed its own id, and is the child at its position.
    func read(in storage: UnsafeRawPointer, _ body: ReadBody) -> Bool {
        container.read(storage, key, position, body) || container.read(storage, RowID(), position, body)
    }

    override func isCase(of scope: AnyScope) -> Bool {
        guard let other = scope.container, let caseID = other.caseID else { return true }
        var isSame = true
        readState { isSame = caseID($0) == key.variant }
        if isSame { container = other }
        return isSame
    }
}

extension Instance {
    /// A child that has ended before it is made. It has no lines, and is only a part of a last state or of an address.
    final func endedChild(at place: Place, id: RowID, lastState: Snapshot? = nil) -> Instance {
        let member = place.scope.container.map { Member(id, in: $0, at: place, beneath: self, group: nil) }
        member?.lastState = lastState
        let child = member ?? Instance(at: place, beneath: self, in: engine)
        child.markEnded()
        return child
    }
}
