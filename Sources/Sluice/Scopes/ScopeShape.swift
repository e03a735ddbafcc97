/// How one kind of container holds instances. `near` is where the instance was last seen, and may be out of date.
@usableFromInline
protocol ScopeShape<Child, ID>: Sendable {
    associatedtype Container
    associatedtype Child
    associatedtype ID: Hashable

    /// The type of the ids that addresses show, if they show any.
    var idType: Any.Type? { get }
    func erase(_ id: ID) -> (any Hashable)?
    func restore(_ id: (any Hashable)?) -> ID?

    func ids(in container: Container) -> [ID]
    func stamp(of container: Container) -> UInt64?
    func child(in container: Container, id: ID, near position: Int) -> Child?
    func child(in container: Container, at position: Int) -> Child?
    func modify(_ container: inout Container, id: ID, near position: Int, _ body: (inout Child) -> Void)
}

extension ScopeShape {
    @inlinable var idType: Any.Type? { ID.self }
    @inlinable func erase(_ id: ID) -> (any Hashable)? { id }
    @inlinable func restore(_ id: (any Hashable)?) -> ID? { id as? ID }
    @inlinable func stamp(of container: Container) -> UInt64? { nil }
    @inlinable func child(in container: Container, at position: Int) -> Child? { nil }
}

@usableFromInline
struct PropertyShape<Child>: ScopeShape {
    @inlinable init() {}

    @inlinable var idType: Any.Type? { nil }
    @inlinable func erase(_ id: PropertyID) -> (any Hashable)? { nil }
    @inlinable func restore(_ id: (any Hashable)?) -> PropertyID? { PropertyID() }
    @inlinable func ids(in child: Child) -> [PropertyID] { [PropertyID()] }
    @inlinable func child(in child: Child, id: PropertyID, near position: Int) -> Child? { child }

    @inlinable func modify(
        _ child: inout Child, id: PropertyID, near position: Int, _ body: (inout Child) -> Void
    ) {
        body(&child)
    }
}

/// One case of an enum, such as `some` of an optional.
@usableFromInline
struct CaseShape<Container, Child>: ScopeShape {
    @usableFromInline let extract: @Sendable (Container) -> Child?
    @usableFromInline let embed: @Sendable (Child) -> Container
    @usableFromInline let idType: Any.Type?

    @usableFromInline
    init(extract: @escaping @Sendable (Container) -> Child?, embed: @escaping @Sendable (Child) -> Container)
    {
        func idType<Value: Identifiable>(of _: Value.Type) -> Any.Type { Value.ID.self }
        self.extract = extract
        self.embed = embed
        self.idType = (Child.self as? any Identifiable.Type).map { idType(of: $0) }
    }

    @usableFromInline func id(of child: Child) -> OptionalID {
        func erasedID(of value: some Identifiable) -> AnyHashable { value.id }
        return OptionalID(idType == nil ? nil : (child as? any Identifiable).map { erasedID(of: $0) })
    }

    @inlinable func erase(_ id: OptionalID) -> (any Hashable)? { id.base?.base as? any Hashable }
    @inlinable func restore(_ id: (any Hashable)?) -> OptionalID? { OptionalID(id.map { AnyHashable($0) }) }
    @inlinable func ids(in container: Container) -> [OptionalID] {
        extract(container).map { [id(of: $0)] } ?? []
    }
    @inlinable func child(in container: Container, at position: Int) -> Child? { extract(container) }

    @inlinable func child(in container: Container, id: OptionalID, near position: Int) -> Child? {
        extract(container).flatMap { self.id(of: $0) == id ? $0 : nil }
    }

    @inlinable
    func modify(
        _ container: inout Container, id: OptionalID, near position: Int, _ body: (inout Child) -> Void
    ) {
        guard var child = child(in: container, id: id, near: position) else { return }
        // While the enum still held the payload, editing a collection in it would copy that collection.
        _ = consume container
        body(&child)
        container = embed(child)
    }
}

@usableFromInline
struct RowShape<Rows: MutableCollection & RandomAccessCollection & SendableMetatype>: ScopeShape
where Rows.Index == Int, Rows.Element: Identifiable & SendableMetatype {
    @usableFromInline typealias Child = Rows.Element
    @usableFromInline typealias ID = Child.ID

    @usableFromInline let find: @Sendable (Rows, ID) -> Int?
    @usableFromInline let membership: @Sendable (Rows) -> UInt64?

    @inlinable
    init(find: @escaping @Sendable (Rows, ID) -> Int?, membership: @escaping @Sendable (Rows) -> UInt64?) {
        self.find = find
        self.membership = membership
    }

    @inlinable func ids(in rows: Rows) -> [ID] { rows.map { $0.id } }
    @inlinable func stamp(of rows: Rows) -> UInt64? { membership(rows) }
    @inlinable func child(in rows: Rows, at position: Int) -> Child? {
        position < rows.count ? rows[position] : nil
    }

    @inlinable func child(in rows: Rows, id: ID, near position: Int) -> Child? {
        index(in: rows, id: id, near: position).map { rows[$0] }
    }

    @inlinable func modify(_ rows: inout Rows, id: ID, near position: Int, _ body: (inout Child) -> Void) {
        if let index = index(in: rows, id: id, near: position) { body(&rows[index]) }
    }

    @inlinable func index(in rows: Rows, id: ID, near position: Int) -> Int? {
        position < rows.count && rows[position].id == id ? position : find(rows, id)
    }
}

@usableFromInline
struct DictionaryShape<ID: Hashable & SendableMetatype, Child>: ScopeShape {
    @inlinable init() {}

    /// A dictionary's own order differs from run to run, and so would the order in which instances start.
    @usableFromInline func ids(in children: [ID: Child]) -> [ID] {
        func sorted<Key: Comparable>(as _: Key.Type) -> [ID] {
            (Array(children.keys) as! [Key]).sorted() as! [ID]
        }
        if let comparable = ID.self as? any Comparable.Type { return sorted(as: comparable) }
        return children.keys.map { (String(reflecting: $0), $0) }.sorted { $0.0 < $1.0 }.map(\.1)
    }

    @inlinable func child(in children: [ID: Child], id: ID, near position: Int) -> Child? { children[id] }

    @inlinable func modify(
        _ children: inout [ID: Child], id: ID, near position: Int, _ body: (inout Child) -> Void
    ) {
        if let index = children.index(forKey: id) { body(&children.values[index]) }
    }
}
