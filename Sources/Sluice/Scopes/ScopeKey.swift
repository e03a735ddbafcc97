/// The identity of a scope at one place in an instance's state.
///
/// A reducer, a pipeline and a view each arrive at a scope by their own lifts and children. They mean the same
/// instances when they arrive at the same place.
final class ScopeKey: Sendable {
    /// The key path that the scope was made with.
    let keyPath: AnyKeyPath & Sendable
    let caseName: String?
    let idType: Any.Type?
    /// Tells apart two scopes over one property, such as the property itself and each element of it.
    private let scopeType: Any.Type
    private let path: StatePath
    private let pathHash: Int
    private let cachedName = Locked<String?>(nil)

    init(
        keyPath: AnyKeyPath & Sendable, caseName: String?, idType: Any.Type?, scopeType: Any.Type,
        path: StatePath? = nil
    ) {
        self.keyPath = keyPath
        self.caseName = caseName
        self.idType = idType
        self.scopeType = scopeType
        self.path = path ?? StatePath(keyPath)
        pathHash = self.path.hashValue
    }

    /// The key of this scope when its parent state lies at `prefix`.
    func placed(at prefix: StatePath) -> ScopeKey {
        if prefix.isWhole { return self }
        return ScopeKey(
            keyPath: keyPath, caseName: caseName, idType: idType, scopeType: scopeType,
            path: prefix.appending(path))
    }

    func matches(_ other: ScopeKey) -> Bool {
        self === other || (pathHash == other.pathHash && isSameScope(as: other) && path == other.path)
    }

    /// A view cannot name a lens, so it reaches a scope behind one by any way that ends in that scope.
    func liesBehindLens(like other: ScopeKey) -> Bool {
        path.crossesLens && isSameScope(as: other) && keyPath == other.keyPath
    }

    private func isSameScope(as other: ScopeKey) -> Bool {
        scopeType == other.scopeType && caseName == other.caseName
    }

    /// The path as text: `list.movies` for `\App.list.movies`, and then the case, if there is one.
    var name: String {
        if let name = cachedName.withLock({ $0 }) { return name }
        let keyPath = path.lastKeyPath ?? keyPath
        // A computed property is described with its address, which would differ from run to run.
        let words = "\(keyPath)".dropFirst("\\\(type(of: keyPath).rootType).".count).split(separator: " ")
        let properties = words.filter { !$0.hasPrefix("0x") }.joined(separator: " ")
        let name = ((properties == "self" ? [] : [properties]) + [caseName].compactMap { $0 })
            .joined(separator: ".")
        cachedName.withLock { $0 = name.isEmpty ? "self" : name }
        return self.name
    }
}
