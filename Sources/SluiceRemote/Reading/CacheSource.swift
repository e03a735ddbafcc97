import Sluice
import SluiceSupport

/// Where a feature finds the nearest cache of a type. A running cache is a subclass, and this one has fixed values.
///
/// It is `Sendable` only so that views and children can find it as shared state. It is used on the store's actor alone.
class CacheSource: @unchecked Sendable {
    /// The keys under which a cache shares itself, for one type of query or record.
    struct Keys {
        let source: SharedState<CacheSource?>
        let contents: SharedState<CacheContents?>
    }

    /// A generic type cannot store a static value, so the keys of every type are kept here.
    private static let keys = Locked<[ObjectIdentifier: Keys]>([:])

    static func keys(for type: Any.Type) -> Keys {
        keys.withLock { keys in
            if let known = keys[ObjectIdentifier(type)] { return known }
            let report = """
                \(MessageName(type: type)) is needed, but has no cache. Add Feature.remote for it to this feature or \
                to one above it, and list it in that cache's schema. In a preview or a test, use with(query, value).
                """
            let made = Keys(
                source: SharedState(default: nil, reportIfUnowned: report),
                contents: SharedState(default: nil, reportIfUnowned: report))
            keys[ObjectIdentifier(type)] = made
            return made
        }
    }

    var watches = Watches()
    /// For a query that has no value yet, the one that its reader needed before.
    var previousQueries: [Key: Key] = [:]
    var fixed = Ledger()

    /// What is shown, as it is now.
    var shownLedger: Ledger { fixed }

    final func entry<Query: RemoteQuery>(_ query: Query, isObserved: Bool) -> RemoteEntry<Query> {
        let ledger = shownLedger
        let key = ledger.key(of: query)
        let cached = ledger.entries[id: key]
        let known = cached ?? ledger.entry(key)
        var entry = RemoteEntry(query, entry: known)
        if !previousQueries.isEmpty, let previous = previousQueries[key] {
            entry.previous = ledger.entries[id: previous]?.shown
            if isObserved { watches.lease(forEntry: previous, isUncachedFilter: false).watch.track(\.value) }
        }
        if isObserved {
            entry.lease = watches.lease(forEntry: key, isUncachedFilter: cached == nil && known != nil)
        }
        return entry
    }

    final func record<Record: RemoteRecord>(_ id: Record.ID, as _: Record.Type, isObserved: Bool) -> Record? {
        let ledger = shownLedger
        let key = ledger.ids.deviceKey(of: Record.key(id))
        if isObserved { watches.track(record: key) }
        return ledger.shownRecord(key) as? Record
    }
}
