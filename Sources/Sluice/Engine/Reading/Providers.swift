/// What one line of a feature gives its instance: a replacement for a dependency, or shared state.
struct Provision {
    enum Content {
        case dependency(Any)
        case shared(ValueSource)
    }

    let key: ProviderKey
    let content: Content
    /// Two provisions for one key agree if these are the same.
    let identity: Any
    let site: CallSite
}

/// The dependencies and shared state of one instance, and of those beneath it that add none of their own.
///
/// Effects read dependencies from any thread. That is safe because the tables are fixed before any middleware starts,
/// and what is made later is kept under the store's one lock.
final class Providers: @unchecked Sendable {
    /// A value that was made here, and every key that was read to make it.
    private struct Made {
        let value: Any
        let inputs: [DependencyKey]
        /// Each live value that it is or was built from, with the keys on the way there.
        var live: [(key: DependencyKey, way: [DependencyKey])] = []
    }

    /// The owner holds this, and every reader holds the owner.
    private unowned let owner: Instance
    private let parent: Providers?
    /// These two include the ancestors', so that a read costs the same at any depth.
    private var replacements: [ObjectIdentifier: Any] = [:]
    private var sources: [(key: ProviderKey, source: ValueSource)] = []
    /// Holds the keys, so that no other object gets the address of one.
    private let provisions: [Provision]
    private let reportsLiveValues: Bool
    /// Guards `made` throughout the store, and holds the locks under which each key's value is made.
    private let lock: Locked<[ObjectIdentifier: Locked<Void>]>
    private var made: [ObjectIdentifier: (key: DependencyKey, made: Made)] = [:]

    /// It adds to the providers that `owner` has from its parent.
    init(_ provisions: [Provision], for owner: Instance) {
        self.owner = owner
        self.provisions = provisions
        parent = owner.providers
        reportsLiveValues = owner.engine.issues.isUnderTest
        lock = parent?.lock ?? Locked([:])
        replacements = parent?.replacements ?? [:]
        sources = parent?.sources ?? []
        for provision in provisions {
            switch provision.content {
            case .dependency(let value): replacements[ObjectIdentifier(provision.key)] = value
            case .shared(let source):
                sources = sources.filter { $0.key !== provision.key } + [(provision.key, source)]
            }
        }
    }

    func sharedSource(for key: ProviderKey) -> ValueSource? {
        for entry in sources where entry.key === key { return entry.source }
        return nil
    }

    /// The value of a dependency. `report` is told of each live value that a test has reached.
    func value(of key: DependencyKey, report: (StoreIssue) -> Void) -> Any {
        let made = findOrMake(key, for: [])
        for live in reportsLiveValues ? made.live : []
        where !live.way.contains(where: { replacements[ObjectIdentifier($0.permissionToBeLive)] != nil }) {
            report(.liveDependency(live.key.name))
        }
        return made.value
    }

    /// The nearest instance that provides for this key, or for a dependency that it is built from. Otherwise the root.
    func owner(of key: ProviderKey) -> Instance {
        guard let dependency = key as? DependencyKey, dependency.isBuilt else { return home(of: [key]).owner }
        return home(of: findOrMake(dependency, for: []).inputs + [key]).owner
    }

    /// The nearest providers that replace any of these keys, or else the store's.
    private func home(of keys: [ProviderKey]) -> Providers {
        var home = self
        while let parent = home.parent, !home.replacesAny(of: keys) { home = parent }
        return home
    }

    private func replacesAny(of keys: [ProviderKey]) -> Bool {
        provisions.contains { provision in keys.contains { $0 === provision.key } }
    }

    /// `waiting` are the dependencies that are being built from this one.
    private func findOrMake(_ key: DependencyKey, for waiting: [DependencyKey]) -> Made {
        let id = ObjectIdentifier(key)
        if let replacement = replacements[id] { return Made(value: replacement, inputs: []) }
        if let made = find(id) { return made }
        precondition(
            !waiting.contains { $0 === key }, "Sluice: the dependency \(key.name) is built from itself.")
        // Making a value may wait for a thread that reads another dependency, so only this key is locked meanwhile.
        let keyLock = lock.withLock { locks in
            let keyLock = locks[id] ?? Locked(())
            locks[id] = keyLock
            return keyLock
        }
        return keyLock.withLock { _ in find(id) ?? make(key, for: waiting) }
    }

    private func find(_ id: ObjectIdentifier) -> Made? {
        lock.withLock { _ in
            for providers in sequence(first: self, next: { $0.parent }) {
                if let made = providers.made[id]?.made, home(of: made.inputs) === providers { return made }
            }
            return nil
        }
    }

    private func make(_ key: DependencyKey, for waiting: [DependencyKey]) -> Made {
        var inputs: [(key: DependencyKey, made: Made)] = []
        let value = key.make(
            StoreDependencies { [self] input in
                let made = findOrMake(input, for: waiting + [key])
                inputs.append((input, made))
                return made.value
            })
        let live =
            inputs.isEmpty ? [(key, [key])] : inputs.flatMap(\.made.live).map { ($0.key, $0.way + [key]) }
        let made = Made(value: value, inputs: inputs.flatMap { $0.made.inputs + [$0.key] }, live: live)
        lock.withLock { _ in home(of: made.inputs).made[ObjectIdentifier(key)] = (key, made) }
        return made
    }
}

/// Gathers the provisions of one instance from its lines.
struct ProvisionList {
    private var provisions: [Provision] = []
    /// Where the provisions begin of each feature that a later one is applied to.
    private var starts: [Int] = []

    mutating func open() { starts.append(provisions.count) }

    /// Adds a provision that was applied to the lines since `open`, and so overrules theirs.
    mutating func close(with provision: Provision) {
        provisions[starts.removeLast()...].removeAll { $0.key === provision.key }
        provisions.append(provision)
    }

    /// Call it when all the lines are installed, before any middleware starts.
    mutating func give(to instance: Instance) {
        if provisions.isEmpty { return }
        instance.providers = Providers(provisions, for: instance)
        let values = exchange(&provisions, with: [])
        for (index, later) in zip(0..., values) {
            guard let earlier = values[..<index].last(where: { $0.key === later.key }),
                ValueComparison.hasChanged(from: earlier.identity, to: later.identity)
            else { continue }
            instance.engine.issues.reportOnce(
                .conflictingValues(for: later.key.name, earlier.site, later.site))
        }
    }
}

extension StoreIssue {
    fileprivate static func liveDependency(_ name: String) -> Self {
        let text = """
            The test reached the live value of the dependency \(name). Replace it with feature.with(key, value), \
            or allow it with feature.allowingLive(key).
            """
        return StoreIssue(kind: .liveDependency, description: text)
    }

    fileprivate static func conflictingValues(for name: String, _ first: CallSite, _ second: CallSite) -> Self
    {
        let text = """
            One instance was given two values for \(name), at \(first) and at \(second), and all its lines use the second. \
            Give it one value, or lift the two features to places of their own.
            """
        return StoreIssue(kind: .conflictingValues, description: text)
    }

    static func unownedSharedState(_ name: String, readAt address: InstanceAddress) -> Self {
        let text = """
            The shared state \(name) was read at \(address), where nothing shares it, so the reader got its default. \
            Add sharing(_:as:) to the feature that owns it, or with(key, value) in a test or a preview.
            """
        return StoreIssue(kind: .unownedSharedState, description: text)
    }
}

extension Provision {
    init<Value>(_ dependency: StoreDependency<Value>, _ value: Value, site: CallSite = CallSite()) {
        self.init(key: dependency.key, content: .dependency(value), identity: value, site: site)
    }
}
