extension Scope where ID == OptionalID {
    /// A scope with one instance while the optional has a value.
    @inlinable public init(optional keyPath: WritableKeyPath<Parent, Child?> & Sendable) {
        // In a function of its own, so that a copy made for the test is gone before the value is used.
        func hasValue(_ storage: UnsafeRawPointer) -> Bool { storage.typed(as: Child?.self).pointee != nil }
        // The value is used where it lies, which Swift's ABI fixes as the start of the optional.
        let container = Container.single(of: Child.self) { storage, body in
            if hasValue(storage) { body(storage) }
        } modify: { storage, body in
            if hasValue(storage) { body(storage) }
        }
        container.remove = { storage, _, _ in storage.typed(as: Child?.self).pointee = nil }
        self.init(keyPath, container: container)
    }

    /// A scope with one instance while the enum at `keyPath`, which may be optional, is in the case that `embed` makes.
    ///
    /// ```swift
    /// Scope(\App.phase, case: Phase.signedIn)
    /// ```
    ///
    /// `embed` is the case itself. Addresses and recordings call the scope `name`, or else by the type of its payload. It
    /// reads the enum by reflection: for a screen with thousands of actions or reads a second, use
    /// ``init(_:case:extract:embed:)``.
    public init<Enum>(
        _ keyPath: WritableKeyPath<Parent, Enum> & Sendable, case embed: @escaping @Sendable (Child) -> Enum,
        name: String? = nil
    ) {
        let type = ValueType.of(Enum.self)
        func caseID(at value: UnsafeRawPointer) -> UInt? {
            type.unwrapped(at: value)?.caseID(at: value)
        }
        // A constructor cannot be called without a payload, so this finds every case with that type of payload.
        let container = Self.container(embed: embed, variant: caseID) { value in
            type.unwrapped(at: value)?.payload(at: value).flatMap { $0 as? Child }
        }
        let ownCase = Locked<UInt?>(nil)
        container.caseID = { payload in
            if let known = ownCase.withLock({ $0 }) { return known }
            let found = withUnsafePointer(to: embed(payload.value(as: Child.self))) { caseID(at: $0) }
            ownCase.withLock { $0 = found }
            return found
        }
        container.label = name ?? MessageName(type: Child.self).typeName
        self.init(keyPath, container: container)
    }

    /// The same, where the parent's state is itself the enum, as that of a stack's screen or of a sheet is.
    public init(case embed: @escaping @Sendable (Child) -> Parent, name: String? = nil) {
        self.init(\.self, case: embed, name: name)
    }

    /// A scope with one instance while the enum at `keyPath` is in one case.
    ///
    /// ```swift
    /// Scope(\App.screen, case: "details") { if case .details(let details) = $0 { details } else { nil } }
    ///     embed: { .details($0) }
    /// ```
    ///
    /// Closures cannot be compared, so `name` tells this scope from those of the other cases. Where the parent's state
    /// is itself the enum, the key path is `\.self`. ``init(_:case:name:)`` is shorter, and this is faster.
    @inlinable public init<Enum>(
        _ keyPath: WritableKeyPath<Parent, Enum> & Sendable, case name: String,
        extract: @escaping @Sendable (Enum) -> Child?, embed: @escaping @Sendable (Child) -> Enum
    ) {
        let container = Self.container(embed: embed) { extract($0.value(as: Enum.self)) }
        container.label = name
        self.init(keyPath, container: container)
    }

    @inlinable static func container<Enum>(
        embed: @escaping (Child) -> Enum, variant: ((UnsafeRawPointer) -> UInt?)? = nil,
        extract: @escaping (UnsafeRawPointer) -> Child?
    ) -> Container {
        let container = Container.single(of: Child.self, variant: variant) { storage, body in
            if let child = extract(storage) { withUnsafePointer(to: child) { body($0) } }
        } modify: { storage, body in
            guard var child = extract(storage) else { return }
            // While the enum still held the payload, editing a collection in it would copy that collection.
            storage.typed(as: Enum.self).deinitialize(count: 1)
            withUnsafeMutablePointer(to: &child) { body($0) }
            storage.typed(as: Enum.self).initialize(to: embed(child))
        }
        if let optional = Enum.self as? any ExpressibleByNilLiteral.Type {
            container.remove = { storage, _, _ in
                storage.typed(as: Enum.self).pointee = optional.init(nilLiteral: ()) as! Enum
            }
        }
        return container
    }
}

extension Container {
    /// A container of at most one instance, whose id is that of its state. The closures call their bodies if it is there.
    @usableFromInline static func single(
        of childType: Any.Type, variant: ((UnsafeRawPointer) -> UInt?)? = nil,
        read: @escaping (UnsafeRawPointer, ReadBody) -> Void,
        modify: @escaping (UnsafeMutableRawPointer, ModifyBody) -> Void
    ) -> Container {
        let identity = ValueType.of(childType).identity
        return Container(.single, of: childType, idType: identity?.type) { storage in
            var id: RowID?
            read(storage) { id = identity?.id($0) ?? RowID() }
            return id.map { [RowID(base: $0.base, hash: $0.hash, variant: variant?(storage) ?? 0)] } ?? []
        } read: { storage, _, _, body in
            var isThere = false
            read(storage) { child in
                isThere = true
                body(child)
            }
            return isThere
        } modify: { storage, _, _, body in
            modify(storage, body)
            return nil
        }
    }
}
