import Foundation
import Sluice

/// One copy of each record: which copy is kept, for how long, and how the lists follow it.
extension Ledger {
    /// What became of a copy that the server sent.
    enum Arrival {
        case taken, same
        /// The cache has a newer copy.
        case older
        /// An edit of the record was undecided when the request began, so the copy may or may not include it.
        case undecided
    }

    /// Offers a copy of a record, or nil for its absence, from a request that began at `began`. Then `publish` it.
    mutating func offer(_ record: (any RemoteRecord)?, for key: Key, began: Stamp, holder: Key? = nil)
        -> (arrival: Arrival, slot: Slot)
    {
        var slot = slots[id: key] ?? Slot(id: key)
        let arrival = judge(record, against: slot, began: began)
        var isWritten = arrival == .taken
        if arrival == .taken {
            keepOriginal(slot.record, of: slot.id, replacedBy: record)
            slot.write(record, began: began, now: now)
            hasNewValues = true
        } else if arrival == .same, let oldest = openRequests.first, oldest < began,
            slot.stamps.seen ?? .min < began
        {
            slot.stamps.seen = began
            isWritten = true
        }
        if isWritten { noteRecent(slot.id) }
        if let holder, !slot.isHeld(by: holder) {
            slot.holders.append(holder)
            isWritten = true
        }
        if isWritten { slots[id: slot.id] = slot }
        return (arrival, slot)
    }

    private func judge(_ record: (any RemoteRecord)?, against slot: Slot, began: Stamp) -> Arrival {
        if slot.stamps.seen != nil && !areDifferent(record, slot.record) { return .same }
        if began < slot.stamps.verdict ?? .min || isInDoubt(slot.id) { return .undecided }
        let isNewer = slot.record.flatMap { record?.isNewer(than: $0) } ?? (began >= slot.stamps.seen ?? .min)
        return isNewer ? .taken : .older
    }

    private func isInDoubt(_ key: Key) -> Bool {
        !holdingEdits.isEmpty && editsByRecord[key].contains(where: holdingEdits.has)
    }

    /// Takes the records that came along with a reply, and returns their keys.
    @discardableResult
    mutating func keep(_ kept: [KeptRecord], began: Stamp, holder: Key? = nil) -> [Key] {
        guard !kept.isEmpty else { return [] }
        let records = kept.map { ids.forDevice($0.record) as any RemoteRecord }
        let keys = records.map(\.key)
        let changed = zip(keys, records).filter {
            offer($1, for: $0, began: began, holder: holder).arrival == .taken
        }
        publish(changed.map(\.0))
        return keys
    }

    /// Writes a record that needs no judging.
    mutating func write(_ record: (any RemoteRecord)?, for key: Key) {
        var slot = slots[id: key] ?? Slot(id: key)
        slot.write(record, began: now, now: now)
        slots[id: key] = slot
        hasNewValues = true
        noteRecent(key)
    }

    // MARK: Showing

    /// Shows that confirmed records have changed: pending edits go on top again, and the lists follow.
    ///
    /// - Parameters:
    ///   - keys: The records.
    ///   - since: The earliest that the server can have changed them.
    ///   - landing: An entry that has them already.
    mutating func publish(_ keys: [Key], since: Stamp? = nil, except landing: Key? = nil) {
        let reapplied = reapplyEdits(touching: keys)
        showInLists(keys, mayHaveBeenEdited: false, since: since, except: landing)
        showInLists(reapplied, mayHaveBeenEdited: true, since: since)
        released += keys
    }

    mutating func showInLists(
        _ keys: [Key], mayHaveBeenEdited: Bool, since: Stamp? = nil, except landing: Key? = nil
    ) {
        guard !keys.isEmpty else { return }
        // Whether a list hides possible twins depends on whether it shows the new record.
        let creates = holdingEdits.compactMap { outbox[id: $0] }.filter {
            $0.creates.contains(where: keys.contains)
        }
        var batches: [ObjectIdentifier: RecordBatch] = [:]
        var rowsByEntry: [Key: [RecordRow]] = [:]
        for key in keys + creates.flatMap(possibleTwins) {
            let row = row(for: key, slot: slots[id: key])
            let type = ObjectIdentifier(key.type)
            if batches[type] == nil { batches[type] = RecordBatch() }
            batches[type]?.rows.append(row)
            for holder in row.holders
            where holder != landing && filters[type]?.has(holder) != true {
                rowsByEntry[holder, default: []].append(row)
            }
        }
        for (type, batch) in batches {
            for key in filters[type] ?? OrderedSet() where key != landing {
                let rows = entries[id: key]?.rows?.rows(
                    in: batch, concerning: key, mayHaveBeenEdited: mayHaveBeenEdited)
                if let rows, !rows.isEmpty { rowsByEntry[key, default: []] += rows }
            }
        }
        // The order of a dictionary differs from run to run, and that of the slots must not.
        for key in rowsByEntry.keys.sorted(by: { entries.index(id: $0) ?? 0 < entries.index(id: $1) ?? 0 }) {
            guard var entry = entries[id: key], let type = entry.rows?.recordType,
                let rows = rowsByEntry[key], rows.contains(where: { $0.key.type == type })
            else { continue }
            update(&entry, with: rows, since: since)
            store(entry)
        }
    }

    /// Places rows in one entry's list.
    mutating func update(_ entry: inout Entry, with rows: [RecordRow], since: Stamp? = nil) {
        guard !rows.isEmpty, var list = entry.rows.take() else { return }
        let lastLoaded = entry.hasNextPage ? entry.confirmed.flatMap { list.records(in: $0).last } : nil
        let creates = holdingEdits.flatMap { outbox[id: $0]?.creates ?? [] }
        var isShownDifferently = false
        for row in rows where row.key.type == list.recordType {
            let hidesTwin = row.mayBeTwin && creates.contains(where: list.shows)
            let change = list.update(
                row, status: entry.status, upTo: lastLoaded, hidesTwin: hidesTwin)
            isShownDifferently = isShownDifferently || change.isShownDifferently
            if change.confirmed == .joined && slots[id: row.key]?.isHeld(by: entry.id) != true {
                entry.taken.insert(row.key)
                hold(row.key, for: entry.id)
            } else if change.confirmed == .left {
                entry.noteShift(since: since ?? now)
                if entry.taken.has(row.key) { release(row.key, from: entry.id) }
                entry.taken.remove(row.key)
            }
        }
        entry.rows = list
        if isShownDifferently { entry.reshow() }
    }

    func row(for key: Key, slot: Slot?) -> RecordRow {
        let mayBeTwin = holdingEdits.contains { outbox[id: $0]?.mayHaveCreated(slot) == true }
        return RecordRow(
            key: key, slot: slot, edited: edited.isEmpty ? nil : edited[id: key], mayBeTwin: mayBeTwin)
    }

    /// Shows in one entry's list what the pending edits make of its records.
    mutating func showEdits(in entry: inout Entry) {
        guard let list = entry.rows else { return }
        let keys = list.keys(concernedBy: edited)
        update(&entry, with: keys.map { row(for: $0, slot: slots[id: $0]) })
    }

    /// The records that may be the server's copies of what an edit creates.
    func possibleTwins(of item: OutboxItem) -> [Key] {
        item.creates.isEmpty ? [] : recent.map(\.id).filter { item.mayHaveCreated(slots[id: $0]) }
    }

    // MARK: Keeping and dropping

    mutating func hold(_ key: Key, for entry: Key) {
        var slot = slots[id: key] ?? Slot(id: key)
        guard !slot.isHeld(by: entry) else { return }
        slot.holders.append(entry)
        slots[id: key] = slot
    }

    mutating func release(_ key: Key, from entry: Key) {
        slots[id: key]?.holders.removeAll { $0 == entry }
        released.append(key)
    }

    mutating func noteRecent(_ key: Key) {
        guard !openRequests.isEmpty else { return }
        recent.remove(id: key)
        recent.append(RecentRecord(id: key, stamp: now))
    }

    /// Drops the records that nothing needs any more. It waits for the end of a change, which may yet give them a holder.
    mutating func dropUnneededRecords() {
        while let oldest = recent.first, oldest.stamp < openRequests.first ?? .max {
            released.append(recent.removeFirst().id)
        }
        for key in exchange(&released, with: [])
        where slots[id: key]?.holders.isEmpty == true && editsByRecord[key].isEmpty
            && !recent.contains(id: key)
        {
            if slots.remove(id: key)?.record != nil { hasNewValues = true }
        }
    }
}

extension OutboxItem {
    fileprivate func mayHaveCreated(_ slot: Slot?) -> Bool {
        guard let slot, let since = life.doubtBegan, slot.stamps.arrived ?? .min > since else { return false }
        return creates.contains { $0.type == slot.id.type } && !slot.id.isLocal
    }
}
