/// Where the instances of a feature live in a parent's state.
///
/// A key path lifts state; a scope makes instances. Each instance has its own middleware, effects and effect ids,
/// and its messages carry its address, so a feature's code is the same alone, used twice, optional, or in every row.
///
/// ```swift
/// let rows = Scope(each: \MovieList.movies)
/// let reducer = rowReducer.lift(rows)
/// let middleware = Pipeline(rows) { RowMiddleware(api: api) }
/// store.child(rows, id: 3)?.dispatch(RowEvent.didTapDownload)
/// ```
///
/// An instance begins when it appears in the state and ends when it leaves, whichever reducer removed it. Its
/// effects are then cancelled and its queued messages dropped. Two scopes made from equal key paths are the same.
public struct Scope<Parent, Child, ID: Hashable & Sendable>: Sendable {
    let key: ScopeKey
    let footprint: Footprint
    let narrow: @Sendable (Footprint) -> Footprint
    /// False for a plain property, whose one instance lives as long as its parent.
    let canEnd: Bool
    let eraseID: @Sendable (ID) -> (any Hashable)?
    let restoreID: @Sendable ((any Hashable)?) -> ID?
    /// Reads one instance, given its id and where it was last seen.
    let read: @Sendable (Parent, ID, Int) -> Child?
    let modify: @Sendable (inout Parent, ID, Int, (inout Child) -> Void) -> Void
    let members: @Sendable (Parent) -> Members<Child, ID>

    /// Inlinable so that the closures are specialised for the user's types, which makes a row's event 10 times faster.
    @inlinable
    init<Shape: ScopeShape<Child, ID>>(
        _ keyPath: WritableKeyPath<Parent, Shape.Container> & Sendable, _ shape: Shape,
        caseName: String? = nil
    ) {
        let container = Projection(keyPath)
        self.init(
            keyPath: keyPath, caseName: caseName, idType: shape.idType,
            eraseID: { shape.erase($0) }, restoreID: { shape.restore($0) },
            read: { shape.child(in: container.get($0), id: $1, near: $2) },
            modify: { parent, id, position, body in
                container.modify(&parent) { shape.modify(&$0, id: id, near: position, body) }
            },
            members: { parent in
                let value = container.get(parent)
                return Members(
                    stamp: shape.stamp(of: value), ids: { shape.ids(in: value) },
                    child: { shape.child(in: value, id: $0, near: $1) ?? shape.child(in: value, at: $1) })
            })
    }

    @usableFromInline
    init<Container>(
        keyPath: WritableKeyPath<Parent, Container> & Sendable, caseName: String?, idType: Any.Type?,
        eraseID: @escaping @Sendable (ID) -> (any Hashable)?,
        restoreID: @escaping @Sendable ((any Hashable)?) -> ID?,
        read: @escaping @Sendable (Parent, ID, Int) -> Child?,
        modify: @escaping @Sendable (inout Parent, ID, Int, (inout Child) -> Void) -> Void,
        members: @escaping @Sendable (Parent) -> Members<Child, ID>
    ) {
        key = ScopeKey(keyPath: keyPath, caseName: caseName, idType: idType, scopeType: (Child, ID).self)
        footprint = Footprint.whole.widened(by: keyPath)
        narrow = { $0.narrowed(to: keyPath) }
        canEnd = ID.self != PropertyID.self
        self.eraseID = eraseID
        self.restoreID = restoreID
        self.read = read
        self.modify = modify
        self.members = members
    }

    /// The step to one instance, where the parent's state lies at `prefix` in the state of its own instance.
    package func step(at prefix: AnyKeyPath?, id: ID?) -> InstanceAddress.Step {
        InstanceAddress.Step(
            scope: key.placed(at: prefix.map(StatePath.init) ?? .whole).name, id: id.flatMap(eraseID))
    }
}

extension Scope where ID == PropertyID {
    /// A scope with one instance, which lives as long as its parent: for a feature that is used twice.
    @inlinable public init(_ keyPath: WritableKeyPath<Parent, Child> & Sendable) {
        self.init(keyPath, PropertyShape())
    }
}

extension Scope where ID == OptionalID {
    /// A scope with one instance while the optional has a value. For `Identifiable` state, a new id is a new instance.
    @inlinable public init(optional keyPath: WritableKeyPath<Parent, Child?> & Sendable) {
        self.init(keyPath, CaseShape(extract: { $0 }, embed: { $0 }))
    }

    /// A scope with one instance while the enum at `keyPath` is in one case.
    ///
    /// ```swift
    /// Scope(\App.screen, case: "details") { if case .details(let details) = $0 { details } else { nil } }
    ///     embed: { .details($0) }
    /// ```
    ///
    /// Closures cannot be compared, so `name` tells this scope from those of the other cases. Where the parent's state
    /// is itself the enum, the key path is `\.self`. For `Identifiable` state, a new id is a new instance.
    @inlinable public init<Enum>(
        _ keyPath: WritableKeyPath<Parent, Enum> & Sendable, case name: String,
        extract: @escaping @Sendable (Enum) -> Child?, embed: @escaping @Sendable (Child) -> Enum
    ) {
        self.init(keyPath, CaseShape(extract: extract, embed: embed), caseName: name)
    }
}

extension Scope {
    /// A scope with an instance for each element of an array.
    ///
    /// After a parent's reducer has had the array, the store compares all its ids. For a long list, prefer
    /// ``IdentifiedList``.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, [Child]> & Sendable)
    where Child: Identifiable & SendableMetatype, Child.ID == ID {
        self.init(
            keyPath, RowShape(find: { rows, id in rows.firstIndex { $0.id == id } }, membership: { _ in nil })
        )
    }

    /// A scope with an instance for each element of a list.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, IdentifiedList<Child>> & Sendable)
    where Child: Identifiable & SendableMetatype, Child.ID == ID {
        self.init(keyPath, RowShape(find: { $0.index(id: $1) }, membership: { $0.membership }))
    }

    /// A scope with an instance for each value of a dictionary, whose id is its key. They are in the order of their keys,
    /// or of the keys' descriptions if those are not `Comparable`.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, [ID: Child]> & Sendable) {
        self.init(keyPath, DictionaryShape())
    }
}

/// The id of the one instance of a scope over a property.
public struct PropertyID: Hashable, Sendable {
    @inlinable init() {}
}

/// The id of the instance of a scope over an optional or over a case of an enum.
// Unchecked because the id is only ever hashed, compared and printed.
public struct OptionalID: Hashable, @unchecked Sendable {
    /// The id of the instance's state, if that is `Identifiable`.
    public let base: AnyHashable?

    @inlinable init(_ base: AnyHashable?) { self.base = base }
}

/// The instances that a parent's state held at one moment.
@usableFromInline
struct Members<Child, ID> {
    /// Equal stamps mean the same ids in the same order. It is nil where only comparing the ids can tell.
    let stamp: UInt64?
    let ids: () -> [ID]
    /// The child with an id; or else the one at a position, which is that child after it has changed its own id.
    let child: (ID, Int) -> Child?

    @usableFromInline init(stamp: UInt64?, ids: @escaping () -> [ID], child: @escaping (ID, Int) -> Child?) {
        self.stamp = stamp
        self.ids = ids
        self.child = child
    }
}
