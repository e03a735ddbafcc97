extension Scope {
    /// A scope with an instance for each element of an array.
    ///
    /// After a parent's reducer has had the array, the store compares all its ids. For a long list, prefer
    /// ``IdentifiedList``.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, [Child]> & Sendable)
    where Child: Identifiable & SendableMetatype, Child.ID == ID {
        let container = Self.rows(of: [Child].self) { rows, id in rows.firstIndex { $0.id == id } }
        container.changes = {
            let new = $1.value(as: [Child].self)
            let hasSameIDs = $0.value(as: [Child].self).elementsEqual(new) { $0.id == $1.id }
            return hasSameIDs ? ([], [], nil, false, new.count) : nil
        }
        self.init(keyPath, container: container)
    }

    /// A scope with an instance for each element of a list.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, IdentifiedList<Child>> & Sendable)
    where Child: Identifiable & SendableMetatype, Child.ID == ID {
        let container = Self.rows(of: IdentifiedList<Child>.self) { $0.index(id: $1) }
        container.changes = {
            let new = $1.value(as: IdentifiedList<Child>.self)
            let rows = new.changes(since: $0.value(as: IdentifiedList<Child>.self))
            return (
                rows.removed.map { RowID($0.id) }, rows.inserted.map { RowID($0.id) },
                rows.edited.map { RowID($0.id) }, !rows.moved.isEmpty, new.count
            )
        }
        self.init(keyPath, container: container)
    }

    /// A scope with an instance for each value of a dictionary, whose id is its key. They are in the order of their keys,
    /// or of the keys' descriptions if those are not `Comparable`.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, [ID: Child]> & Sendable) {
        typealias Children = [ID: Child]
        let container = Container(.rows, of: Child.self, idType: ID.self) {
            $0.value(as: Children.self).keys.map { RowID($0) }
        } read: { storage, id, _, body in
            guard let child = id.value(as: ID.self).flatMap({ storage.value(as: Children.self)[$0] }) else {
                return false
            }
            withUnsafePointer(to: child) { body($0) }
            return true
        } modify: { storage, id, _, body in
            let children = storage.typed(as: Children.self)
            guard let id = id.value(as: ID.self), let index = children.pointee.index(forKey: id) else {
                return nil
            }
            withUnsafeMutablePointer(to: &children.pointee.values[index]) { body($0) }
            return nil
        }
        container.remove = { storage, id, _ in
            if let id = id.value(as: ID.self) { storage.typed(as: Children.self).pointee[id] = nil }
        }
        container.changes = {
            let new = $1.value(as: Children.self)
            return $0.value(as: Children.self).keys.elementsEqual(new.keys)
                ? ([], [], nil, false, new.count) : nil
        }
        container.sort = Self.sortedKeys
        self.init(keyPath, container: container)
    }

    /// A dictionary's own order differs from run to run, and so would the order in which instances start.
    @usableFromInline static func sortedKeys(_ ids: [RowID]) -> [RowID] {
        func sorted<Key: Comparable>(by key: (RowID) -> Key?) -> [RowID] {
            ids.compactMap { id in key(id).map { ($0, id) } }.sorted { $0.0 < $1.0 }.map(\.1)
        }
        func sorted<Key: Comparable>(as _: Key.Type) -> [RowID] { sorted { $0.value(as: Key.self) } }
        if let comparable = ID.self as? any Comparable.Type { return sorted(as: comparable) }
        return sorted { $0.base.map { String(reflecting: $0) } }
    }

    @inlinable static func rows<Rows: MutableCollection<Child> & RangeReplaceableCollection>(
        of _: Rows.Type, find: @escaping (Rows, ID) -> Int?
    ) -> Container where Child: Identifiable, Child.ID == ID, Rows.Index == Int {
        func index(of row: RowID, in rows: Rows, near position: Int) -> Int? {
            guard let id = row.value(as: ID.self) else { return position < rows.count ? position : nil }
            return position < rows.count && rows[position].id == id ? position : find(rows, id)
        }
        let container = Container(.rows, of: Child.self, idType: ID.self) {
            $0.value(as: Rows.self).map { RowID($0.id) }
        } read: { storage, id, position, body in
            let rows = storage.typed(as: Rows.self)
            guard let index = index(of: id, in: rows.pointee, near: position) else { return false }
            withUnsafePointer(to: rows.pointee[index]) { body($0) }
            return true
        } modify: { storage, id, position, body in
            let rows = storage.typed(as: Rows.self)
            guard let index = index(of: id, in: rows.pointee, near: position) else { return nil }
            position = index
            return withUnsafeMutablePointer(to: &rows.pointee[index]) { row in
                let oldID = row.pointee.id
                body(row)
                return row.pointee.id == oldID ? nil : RowID(row.pointee.id)
            }
        }
        container.remove = { storage, id, _ in
            let rows = storage.typed(as: Rows.self)
            if let index = index(of: id, in: rows.pointee, near: 0) { rows.pointee.remove(at: index) }
        }
        return container
    }
}

extension Scope where ID == Int {
    /// A scope with an instance for each screen of a stack.
    ///
    /// Dismissing one also pops those that were above it when that was asked for. A screen pushed since then stays.
    @inlinable public init(each keyPath: WritableKeyPath<Parent, ScreenStack<Child>> & Sendable) {
        typealias Stack = ScreenStack<Child>
        let container = Container(.stack, of: Child.self, idType: Int.self) {
            $0.value(as: Stack.self).entries.map { RowID($0.id, variant: UInt(truncatingIfNeeded: $0.push)) }
        } read: { storage, id, _, body in
            let stack = storage.value(as: Stack.self)
            guard let position = id.value(as: Int.self).flatMap(stack.position) else { return false }
            withUnsafePointer(to: stack[position]) { body($0) }
            return true
        } modify: { storage, id, _, body in
            let stack = storage.typed(as: Stack.self)
            guard let id = id.value(as: Int.self), let position = stack.pointee.position(of: id) else {
                return nil
            }
            withUnsafeMutablePointer(to: &stack.pointee[position]) { body($0) }
            return nil
        }
        container.remove = {
            if let id = $1.value(as: Int.self) { $0.typed(as: Stack.self).pointee.pop(from: id, sparing: $2) }
        }
        container.label = "screen"
        self.init(keyPath, container: container)
    }
}
