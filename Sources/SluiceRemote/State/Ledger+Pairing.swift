import Foundation
import Sluice

/// The moment when a record that was made here gets its server's id. Whatever came under that id meanwhile is merged.
extension Ledger {
    mutating func pair(_ kept: KeptRecord, createdBy item: OutboxItem, since: Stamp) {
        let server = kept.record.key
        guard let local = kept.localID, firstUnknown(among: [local]) != nil, !server.isLocal else { return }
        // A server may answer with a record that this device made before. That one keeps its id.
        let isKnownOtherwise = ids.deviceKey(of: server) != server
        ids.add(local: local, server: server)
        news.append(.paired(local: local, server: server))
        guard !isKnownOtherwise else { return }

        mergeTwin(server, into: local)
        // Only what arrived after the first attempt can mention the server's id.
        let arrived = item.life.holdsReads ? recent.map(\.id) : slots.map(\.id)
        publish(arrived.filter { translateRecord($0, since: since) })
        for entry in entries where entry.names.contains(server) || entry.status.landed ?? .min > since {
            translate(entry)
        }
        guard !editsByName[server].isEmpty || !editsByRecord[server].isEmpty else { return }
        // A filter may show the twin only as those edits leave it, and so not be among its holders.
        edited.remove(id: server)
        showInLists([server], mayHaveBeenEdited: true)
        translateEdits()
    }

    private mutating func mergeTwin(_ server: Key, into local: Key) {
        guard let twin = slots.remove(id: server) else { return }
        let record = twin.record.map { ids.forDevice($0) as any RemoteRecord }
        var slot = slots[id: local] ?? Slot(id: local)
        // The twin includes the edit, and is weighed against the reply as a push would be.
        slot.withheld = record.map(AnyRecord.init)
        slot.record = record
        if record == nil { slot.stamps = twin.stamps }
        slot.holders += twin.holders.filter { !slot.isHeld(by: $0) }
        slots[id: local] = slot
        for holder in twin.holders {
            updateEntry(holder) { entry in
                if let record { entry.rows?.rename(server, to: record) }
                if entry.taken.has(server) { entry.taken.replace(server, with: local) }
                entry.listed = entry.listed.map { $0 == server ? local : $0 }
                entry.reshow()
            }
        }
    }

    /// Returns whether the record mentioned the server's id.
    private mutating func translateRecord(_ key: Key, since: Stamp) -> Bool {
        guard let slot = slots[id: key], slot.stamps.seen ?? .min > since, let old = slot.record else {
            return false
        }
        let new: any RemoteRecord = ids.forDevice(old)
        guard areDifferent(old, new) else { return false }
        slots[id: key]?.record = new
        slots[id: key]?.stamps.changed = now
        return true
    }

    private mutating func translate(_ old: Entry) {
        let key = deviceKey(ofQuery: old.id)
        guard key != old.id else {
            let value = old.confirmed.map { ids.forDevice($0) as AnyValue }
            guard areDifferent(value, old.confirmed) else { return }
            return updateEntry(key) {
                $0.confirmed = value
                $0.reshow()
            }
        }
        updateEntry(key) { _ in }
        if let entry = entries[id: key], !entry.status.hasAnswer, let began = old.status.answerBegan {
            let run = FetchStatus.Run(began: began, isForNextPage: false, isOvertaken: true)
            land(old.confirmedValue, in: entry, run: run, kept: [], date: nil)
        }
        if old.edits.isEmpty { removeEntry(old.id) }
    }

    /// An edit can name the server's id only if the user met the twin, so this is rare, and simply adds them all again.
    private mutating func translateEdits() {
        let items = Array(outbox)
        let runs = openRequests
        for item in items { replace(item, with: nil) }
        for item in items.map({ $0.forDevice(ids) }) {
            replace(nil, with: item)
            if let query = item.query { updateEntry(query) { $0.reshow() } }
        }
        openRequests = OrderedSet(runs.filter(openRequests.has))
        for case let query? in items.map(\.query) where deviceKey(ofQuery: query) != query {
            removeEntry(query)
        }
        showInLists(reapplyEdits(touching: outbox.flatMap(\.records)), mayHaveBeenEdited: true)
    }

    /// Its facts, for a merge with a saved ledger that knows some of their records by local ids.
    func facts(withIDsOf saved: Ledger) -> LedgerFacts {
        let ids = saved.ids
        var facts = facts
        // A slot that only a name holds must not take the place of its twin, which has the record.
        facts.slots = slots.filter { $0.stamps != Slot.Stamps() }.map { slot in
            Slot(
                id: ids.deviceKey(of: slot.id),
                record: slot.record.map { ids.forDevice($0) as any RemoteRecord },
                stamps: slot.stamps, withheld: slot.withheld?.forDevice(ids))
        }
        facts.recent = recent.map { RecentRecord(id: ids.deviceKey(of: $0.id), stamp: $0.stamp) }
        facts.edits = outbox.map { $0.forDevice(ids) }
        facts.entries = facts.entries.map { entry in
            LedgerFacts.EntryFacts(
                query: saved.deviceKey(ofQuery: entry.query), status: entry.status,
                confirmed: entry.confirmed.map { ids.forDevice($0) as AnyValue },
                lateEdits: entry.lateEdits.map { $0.forDevice(ids) }, rows: entry.rows.map(ids.deviceKey),
                listed: entry.listed.map(ids.deviceKey), taken: entry.taken.map(ids.deviceKey))
        }
        return facts
    }
}

extension OutboxItem {
    fileprivate func forDevice(_ ids: IDPairs) -> OutboxItem {
        var item = self
        item.body = body.forDevice(ids)
        item.records = Array(OrderedSet(records.map(ids.deviceKey)))
        item.originals = originals.map { $0.forDevice(ids) }
        return item
    }
}

extension AnyRecord {
    fileprivate func forDevice(_ ids: IDPairs) -> AnyRecord { AnyRecord(record: ids.forDevice(record)) }
}
