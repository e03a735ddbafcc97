import Foundation
import Sluice

/// What fetches and pushes bring.
extension Ledger {
    mutating func finishFetch(_ answer: Answer, kept: [KeptRecord], date: Date) {
        guard let entry = entries[id: answer.query], let run = entry.status.run else { return }
        // In a recording that is run again, "the same as before" can come when there is nothing before it.
        guard answer.value != nil || entry.status.hasAnswer else {
            return updateEntry(entry.id) { $0.status.wait(as: .queued) }
        }
        lastSuccess = now
        land(answer.value, in: entry, run: run, kept: kept, date: date)
    }

    /// `isFinal` is false if another attempt follows, and the fetch then counts as running still.
    mutating func failFetch(_ key: Key, error: RemoteError, kept: [KeptRecord], isFinal: Bool) {
        guard let entry = entries[id: key], let run = entry.status.run else { return }
        keep(kept, began: run.began)
        if error.isUnauthorized {
            noteUnauthorized(began: run.began)
            return updateEntry(key) { $0.status.wait(as: .paused) }
        }
        guard isFinal else { return }
        updateEntry(key) { $0.status.fail(run, with: error) }
        news.append(.fetchFailed(entry.query, error))
        guard error.code == 404, let rows = entry.rows, rows.holdsOne else { return }
        // A filter with no answer may show a record that the server was not asked about.
        let gone = rows.confirmedKeys.prefix(1).filter { entry.status.hasAnswer || entry.names.contains($0) }
        publish(gone.filter { offer(nil, for: $0, began: run.began).arrival == .taken })
    }

    mutating func noteUnauthorized(began: Stamp) {
        guard case .valid(let since) = session, began > since else { return }
        session = .expired
        news.append(.sessionExpired)
    }

    // MARK: Pushes

    /// The value counts as the answer to a request that begins now, so a fetch that is running is older.
    mutating func push(_ answer: Answer, date: Date) {
        updateEntry(answer.query) { _ in }
        guard let entry = entries[id: answer.query] else { return }
        guard entry.blockers.isEmpty else { return updateEntry(entry.id) { $0.status.invalidate(.now) } }
        var pushed = entry
        pushed.lateEdits = []
        land(
            answer.value, in: pushed, run: FetchStatus.Run(began: now, isForNextPage: false), kept: [],
            date: date)
        // A next page from the same cursor is still good, and pushes could otherwise starve it.
        if let run = entry.status.run, run.isForNextPage,
            entries[id: entry.id]?.page?.hasSameEnd(as: entry.page) == true
        {
            updateEntry(entry.id) { $0.status.wait(as: .running(run)) }
            openRequests = OrderedSet(openRequests.sorted())
        }
    }

    mutating func push(_ body: EditBody) {
        guard let edit = body.forDevice(ids).plain, var entry = entries[id: edit.queryKey] else { return }
        guard edit.canApplyTwice else { return updateEntry(entry.id) { $0.status.invalidate(.now) } }
        if entry.status.run != nil { entry.lateEdits.append(.plain(edit)) }
        if let old = entry.confirmed {
            entry.applyConfirmed(edit, since: now)
            entry.status.noteNews(at: now)
            if areDifferent(old, entry.confirmed) {
                entry.reshow()
                hasNewValues = true
            }
        }
        store(entry)
    }

    mutating func push(_ pushed: any RemoteRecord) {
        let record: any RemoteRecord = ids.forDevice(pushed)
        let key = record.key
        switch offer(record, for: key, began: now).arrival {
        case .taken: publish([key])
        case .undecided:
            var slot = slots[id: key] ?? Slot(id: key)
            if slot.withheld.flatMap({ record.isNewer(than: $0.record) }) != false {
                slot.withheld = AnyRecord(record: record)
            }
            slots[id: key] = slot
        case .same, .older: break
        }
    }

    mutating func pushDeletion(of pushed: Key) {
        let key = ids.deviceKey(of: pushed)
        keepOriginal(slots[id: key]?.record, of: key, replacedBy: nil)
        write(nil, for: key)
        slots[id: key]?.withheld = nil
        publish([key])
    }

    // MARK: Landing

    /// A nil value is the one that the entry had when the fetch began.
    mutating func land(
        _ value: AnyValue?, in old: Entry, run: FetchStatus.Run, kept: [KeptRecord], date: Date?
    ) {
        var entry = old
        if entry.rows == nil {
            entry.take(value.map { ids.forDevice($0) }, isNextPage: run.isForNextPage)
        } else if entry.isPaged, let page = (value ?? old.confirmedValue) as? any AnyPage {
            let joined = run.isForNextPage ? (entry.confirmedValue as? any AnyPage)?.appending(page) : nil
            let end: any AnyPage = (joined ?? page).end
            entry.confirmed = ids.forDevice(end) as any AnyPage
        }
        entry.status.land(run, at: now, date: date, hasNext: entry.hasNextPage)
        let isValueNew = areDifferent(old.confirmed, entry.confirmed) || !old.status.hasAnswer
        if isValueNew { entry.reshow() } else { entry.confirmed = old.confirmed }
        hasNewValues = hasNewValues || isValueNew
        // Its own request must be over before records are offered, or each would be remembered for its sake.
        store(entry)

        var held = entry.names
        if entry.rows != nil { held += landRecords(value ?? old.confirmedValue, in: entry.id, run: run) }
        held += keep(kept, began: run.began, holder: entry.id)
        updateEntry(entry.id) { $0.listed = run.isForNextPage ? $0.listed + held : held }
        guard !run.isForNextPage, old.listed != held else { return }
        let isHeld = Set(held)
        for key in old.listed where !isHeld.contains(key) { demote(key, in: entry.id) }
    }

    /// Returns the keys of the records that the answer lists.
    private mutating func landRecords(_ value: AnyValue?, in key: Key, run: FetchStatus.Run) -> [Key] {
        guard var entry = entries[id: key], let oldRows = entry.rows else { return [] }
        var (keys, records, changed, disputed) = ([Key](), [any RemoteRecord](), [Key](), [Key]())
        for sent in value.map(oldRows.records) ?? [] {
            let record: any RemoteRecord = ids.forDevice(sent)
            let (arrival, slot) = offer(record, for: record.key, began: run.began, holder: key)
            // The slot's own key is found again without a look at its value.
            let recordKey = slot.id
            keys.append(recordKey)
            let isDisputed = arrival == .older || arrival == .undecided
            // The server's own copy says where the row stands. The cache's takes its place below.
            if let known = slot.record { records.append(isDisputed ? record : known) }
            if arrival == .taken { changed.append(recordKey) }
            if isDisputed { disputed.append(recordKey) }
            if arrival == .undecided { entry.status.invalidate(.afterEdits) }
        }
        let oldTaken = entry.taken
        if run.isForNextPage {
            for listed in keys { entry.taken.remove(listed) }
        } else {
            entry.taken = OrderedSet()
            let isListed = oldTaken.isEmpty ? [] : Set(keys + entry.names)
            for taken in oldTaken where !isListed.contains(taken) { release(taken, from: key) }
        }

        let shown = entry.shown
        entry.rows?.take(records, appending: run.isForNextPage)
        let later = recent.filter { $0.stamp > run.began || !holdingEdits.isEmpty }.map(\.id)
        showEdits(in: &entry)
        update(&entry, with: (disputed + later).map { row(for: $0, slot: slots[id: $0]) })
        if entry.rows?.showsSame(as: oldRows) == true {
            entry.shown = shown
        } else {
            entry.reshow()
            hasNewValues = true
        }
        store(entry)
        publish(changed, except: key)
        return keys
    }

    /// Lets go of a record that the answer no longer lists, unless the entry's filter has taken it in again.
    private mutating func demote(_ record: Key, in key: Key) {
        if entries[id: key]?.rows?.lists(record) == true {
            updateEntry(key) { $0.taken.insert(record) }
        } else {
            release(record, from: key)
        }
    }
}

extension Entry {
    /// Takes the answer to a plain query, with what the server has done since its request began.
    fileprivate mutating func take(_ value: AnyValue?, isNextPage: Bool) {
        guard let value else { return }
        let joined = isNextPage ? (value as? any AnyPage).flatMap { page?.appending($0) } : nil
        confirmed = query.applying(lateEdits.compactMap(\.plain), to: joined ?? value)
    }
}
