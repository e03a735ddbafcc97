/// The way from an instance's state to a part of it.
///
/// Unchecked because a key path is immutable, and this one is only ever compared, joined and printed.
enum StatePath: @unchecked Sendable {
    case whole
    case part(AnyKeyPath)
    /// Behind a lens, which cannot be compared.
    case unknown

    init(_ keyPath: AnyKeyPath?) { self = keyPath.map(StatePath.part) ?? .unknown }

    func appending(_ other: StatePath) -> StatePath {
        switch (self, other) {
        case (.whole, let path), (let path, .whole): path
        case (.part(let first), .part(let second)): StatePath(first.appending(path: second))
        default: .unknown
        }
    }

    var keyPath: AnyKeyPath? { if case .part(let keyPath) = self { keyPath } else { nil } }
}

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
    private let pathHash: Int?
    private let cachedName = Locked<String?>(nil)

    init(
        keyPath: AnyKeyPath & Sendable, caseName: String?, idType: Any.Type?, scopeType: Any.Type,
        path: StatePath? = nil
    ) {
        self.keyPath = keyPath
        self.caseName = caseName
        self.idType = idType
        self.scopeType = scopeType
        self.path = path ?? .part(keyPath)
        pathHash = self.path.keyPath?.hashValue
    }

    /// The key of this scope when its parent state lies at `prefix`.
    func placed(at prefix: StatePath) -> ScopeKey {
        if case .whole = prefix { return self }
        return ScopeKey(
            keyPath: keyPath, caseName: caseName, idType: idType, scopeType: scopeType,
            path: prefix.appending(path))
    }

    func matches(_ other: ScopeKey) -> Bool {
        if self === other { return true }
        guard scopeType == other.scopeType, caseName == other.caseName else { return false }
        guard let pathHash, let otherHash = other.pathHash else { return keyPath == other.keyPath }
        return pathHash == otherHash && path.keyPath == other.path.keyPath
    }

    func matches(name other: String) -> Bool {
        other == name || (pathHash == nil && other.hasSuffix("." + name))
    }

    /// The path as text: `list.movies` for `\App.list.movies`, and then the case, if there is one.
    var name: String {
        if let name = cachedName.withLock({ $0 }) { return name }
        let keyPath = path.keyPath ?? keyPath
        let properties = "\(keyPath)".dropFirst("\\\(type(of: keyPath).rootType).".count)
        let name = ((properties == "self" ? [] : [String(properties)]) + [caseName].compactMap { $0 })
            .joined(separator: ".")
        cachedName.withLock { $0 = name.isEmpty ? "self" : name }
        return self.name
    }
}
