import Observation
import Sluice
import Synchronization

/// Redraws the views that have read one entry or one record. A change costs the same however many others are shown.
final class Watch: Observable, Sendable {
    /// What has been read: one of the properties below.
    typealias Aspect = KeyPath<Watch, Bool>

    /// Each entry that was handed out holds this. While one lives, whoever made it must be redrawn for any change, since
    /// a view that was given the entry has only that copy to read.
    final class Lease: Sendable {
        let watch = Watch()
    }

    private let registrar = ObservationRegistrar()

    /// Whether anything has been read of the entry. Until then, there is no telling what its reader wants.
    let isRead = Atomic(false)

    var value: Bool { true }
    var ids: Bool { true }
    var status: Bool { true }
    /// The entry itself, which a view may hand to another to read.
    var whole: Bool { true }

    func track(_ aspect: Aspect) {
        if aspect != \.whole { isRead.store(true, ordering: .relaxed) }
        registrar.access(self, keyPath: aspect)
    }

    func fire(_ aspect: Aspect) { registrar.withMutation(of: self, keyPath: aspect) {} }
}

/// The watches of one cache.
struct Watches {
    private var entries: [Key: Watch.Lease] = [:]
    private var records: [Key: Watch] = [:]
    /// Filters that were read with no entry, and so show whatever records are known.
    private var uncachedFilters: Set<Key> = []

    mutating func lease(forEntry key: Key, isUncachedFilter: Bool) -> Watch.Lease {
        if isUncachedFilter { uncachedFilters.insert(key) }
        let lease = entries[key] ?? Watch.Lease()
        entries[key] = lease
        lease.watch.track(\.whole)
        return lease
    }

    mutating func track(record key: Key) {
        let watch = records[key] ?? Watch()
        records[key] = watch
        watch.track(\.value)
    }

    /// What must be fired, once this access has ended: an observer may read again at once.
    mutating func take(changedFrom old: Ledger, to new: Ledger, entries changed: [Key]) -> [(
        Watch, Watch.Aspect
    )] {
        // Things that were read and never fetched would be watched for ever. Their views only read again.
        let isCrowded = entries.count + records.count > 2 * (new.entries.count + new.slots.count) + 10_000
        if isCrowded || old.account != new.account { return takeAll() }

        var fired: [(Watch, Watch.Aspect)] = []
        for key in changed where entries[key] != nil {
            var aspects = Self.aspects(changedFrom: old.entries[id: key], to: new.entries[id: key])
            let isHandedOn = !isKnownUniquelyReferenced(&entries[key])
            if isHandedOn || entries[key]?.watch.isRead.load(ordering: .relaxed) == false {
                aspects.append(\.whole)
            }
            if let watch = entries[key]?.watch { fired += aspects.map { (watch, $0) } }
            if new.entries[id: key] == nil { entries[key] = nil }
        }
        guard !records.isEmpty || !uncachedFilters.isEmpty else { return fired }
        let written = new.slots.changedIDs(since: old.slots) + new.edited.changedIDs(since: old.edited)
        let shown = written.filter { areDifferent(old.shownRecord($0), new.shownRecord($0)) }
        let paired = new.ids.byLocal.dropFirst(old.ids.byLocal.count).map(\.other)
        for key in shown + paired {
            if let watch = records.removeValue(forKey: key) { fired.append((watch, \.value)) }
        }
        guard !shown.isEmpty else { return fired }
        for key in exchange(&uncachedFilters, with: []) where new.entries[id: key] == nil {
            if let watch = entries.removeValue(forKey: key)?.watch { fired.append((watch, \.whole)) }
        }
        return fired
    }

    private mutating func takeAll() -> [(Watch, Watch.Aspect)] {
        defer { self = Watches() }
        return entries.values.map { ($0.watch, \.whole) } + records.values.map { ($0, \.value) }
    }

    private static func aspects(changedFrom old: Entry?, to new: Entry?) -> [Watch.Aspect] {
        guard let new else { return old == nil ? [] : [\.whole] }
        var aspects: [Watch.Aspect] = [\.status]
        guard new.shown !== old?.shown ?? .nothing else { return aspects }
        aspects.append(\.value)
        if let rows = new.rows, old?.rows.map(rows.hasSameIDs) != true { aspects.append(\.ids) }
        return aspects
    }
}
