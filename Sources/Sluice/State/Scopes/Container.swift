/// How an optional, an enum or a collection holds instances, with all its types erased.
///
/// Each kind of ``Scope`` has an initialiser that makes one. Those are inlinable so that the closures are specialised for
/// the user's types, which makes a row's event 10 times faster. A position is where an instance was last seen.
@usableFromInline final class Container: @unchecked Sendable {
    /// A row is known by its id alone. A screen, on a stack or as the only one, can also be replaced.
    @usableFromInline enum Kind { case rows, stack, single }

    /// What differs between two copies of a container.
    @usableFromInline
    typealias Changes = (removed: [RowID], inserted: [RowID], edited: [RowID]?, isReordered: Bool, count: Int)
    @usableFromInline typealias Read = (UnsafeRawPointer, RowID, _ position: Int, ReadBody) -> Bool
    @usableFromInline typealias Modify = (UnsafeMutableRawPointer, RowID, _ position: inout Int, ModifyBody)
        -> RowID?

    let kind: Kind
    let childType: ValueType
    let idType: Any.Type?
    /// The ids in any order that is the same for copies of one container, repeats included.
    let ids: (UnsafeRawPointer) -> [RowID]
    /// Reads the child with an id, or with an empty id the one at the position. Returns false if there is none.
    let read: Read
    /// Returns the child's new id, if the body changed it.
    let modify: Modify

    // The rest is set only while its scope is being made.

    /// Tells it from other containers over the same part of the state, and ends its name.
    @usableFromInline var label: String?
    /// Nil for a case of an enum that is not optional, which has no value to fall back to.
    @usableFromInline var remove: ((UnsafeMutableRawPointer, RowID, _ sparedScreens: Int) -> Void)?
    /// Nil, or gives nil, where only a look at every id can tell. With no `edited`, any child may have been.
    @usableFromInline var changes: ((_ old: UnsafeRawPointer, _ new: UnsafeRawPointer) -> Changes?)?
    /// Puts ids into the order that users see, if `ids` has another.
    @usableFromInline var sort: (([RowID]) -> [RowID])?
    /// For a case that was given by its constructor: which case that is, which can be learnt only from a payload.
    var caseID: ((_ payload: UnsafeRawPointer) -> UInt?)?

    @usableFromInline init(
        _ kind: Kind, of childType: Any.Type, idType: Any.Type?, ids: @escaping (UnsafeRawPointer) -> [RowID],
        read: @escaping Read, modify: @escaping Modify
    ) {
        self.kind = kind
        self.childType = ValueType.of(childType)
        self.idType = idType
        self.ids = ids
        self.read = read
        self.modify = modify
    }

    /// The ids in the order that users see, each once.
    func uniqueIDs(in container: UnsafeRawPointer) -> [RowID] {
        var seen: Set<RowID> = []
        return sorted(ids(container)).filter { seen.insert($0).inserted }
    }

    func sorted(_ ids: [RowID]) -> [RowID] { sort?(ids) ?? ids }
}
