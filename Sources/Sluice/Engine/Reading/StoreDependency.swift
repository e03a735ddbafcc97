/// The key of a service that features use, such as an API client or a database.
///
/// ```swift
/// let api = StoreDependency(live: API.live)
/// let feed = StoreDependency { values in Feed(values[api]) }
///
/// context[api]                   // in middleware
/// send[api]                      // in an effect
/// search().with(api, .mock)      // for a feature and all beneath it
/// ```
///
/// Each store makes the live value on first use, and keeps it. A test that reaches a live value fails, unless its
/// feature has ``Feature/allowingLive(_:)``. Declare a key once, with `let`: two keys are never the same.
public struct StoreDependency<Value>: Sendable {
    let key: DependencyKey

    /// Creates a key whose value is `live` wherever nothing replaces it.
    public init(
        live: @autoclosure @escaping @Sendable () -> Value, fileID: StaticString = #fileID, line: UInt = #line
    ) {
        key = DependencyKey(Value.self, CallSite(fileID: fileID, line: line), isBuilt: false) { _ in live() }
    }

    /// Creates a key whose value is built from others. It is built again wherever one of those is replaced.
    ///
    /// In a test it counts as live only if something that it is built from is live, or if it reads nothing.
    public init(
        fileID: StaticString = #fileID, line: UInt = #line,
        _ build: @escaping @Sendable (borrowing StoreDependencies) -> Value
    ) {
        key = DependencyKey(Value.self, CallSite(fileID: fileID, line: line), isBuilt: true) { build($0) }
    }
}

/// The dependencies that another is being built from. Read them while building: they cannot be kept for later.
public struct StoreDependencies: ~Copyable {
    let find: (DependencyKey) -> Any

    /// The value of a dependency, at the place where the one being built was asked for.
    public subscript<Value: Sendable>(dependency: StoreDependency<Value>) -> Value {
        find(dependency.key) as! Value
    }
}

/// What one dependency or one piece of shared state is known by.
@usableFromInline class ProviderKey: @unchecked Sendable {
    private let type: Any.Type
    private let site: CallSite

    init(_ type: Any.Type, _ site: CallSite) {
        self.type = type
        self.site = site
    }

    /// A key has no name at run time, so reports give its type and where it is declared.
    final var name: String { "\(MessageName(type: type)) (declared at \(site))" }
}

// Unchecked only because it inherits: all of it is immutable.
final class DependencyKey: ProviderKey, @unchecked Sendable {
    let isBuilt: Bool
    /// Where anything is provided under this key, a test may use the live value.
    let permissionToBeLive: ProviderKey
    let make: @Sendable (borrowing StoreDependencies) -> Any

    init(
        _ type: Any.Type, _ site: CallSite, isBuilt: Bool,
        make: @escaping @Sendable (borrowing StoreDependencies) -> Any
    ) {
        self.isBuilt = isBuilt
        self.make = make
        permissionToBeLive = ProviderKey(type, site)
        super.init(type, site)
    }
}
