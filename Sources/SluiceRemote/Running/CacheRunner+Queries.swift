import Foundation
import Sluice
import SluiceSupport

/// The work of every query that is cached or needed.
struct QueryTable {
    struct Unused: Identifiable {
        let id: Key
        let since: StoreClock.Instant
    }

    private(set) var works: [Key: QueryWork] = [:]
    private var lastNumber = 0
    /// Those for which `advance` has something to decide.
    var unsettled = OrderedSet<Key>()
    /// Those that wait for the record edits, or for an id.
    var waitingForEdits = OrderedSet<Key>()
    /// The readers of queries that name ids, and so may come to be cached under another key.
    var readersOfIDs: [ObjectIdentifier: (number: Int, reader: Reader)] = [:]
    /// Oldest first.
    var unused = IdentifiedList<Unused>()
    var cleanUpTimer: EffectHandle?
    var isCleanUpQueued = false
    /// The types whose answers have been searched for records.
    var searchedTypes: Set<ObjectIdentifier> = []

    /// A dictionary's order differs from run to run, and a seeded test must not.
    var inOrder: [QueryWork] { works.values.sorted { $0.number < $1.number } }

    mutating func nextNumber() -> Int {
        lastNumber += 1
        return lastNumber
    }

    /// Its work, which `advance` will look at.
    @discardableResult
    mutating func touch(_ key: Key) -> QueryWork {
        unsettled.insert(key)
        if let work = works[key] { return work }
        let work = QueryWork(key, number: nextNumber())
        works[key] = work
        return work
    }

    mutating func forget(_ key: Key) { works[key] = nil }
}

/// Fetching what is needed.
extension CacheRunner {
    // MARK: Readers

    func setQuery(_ query: Key?, of reader: Reader) {
        let key = query.map(ledger.deviceKey(ofQuery:))
        guard let context, key != reader.needed?.key else { return }
        let old = reader.needed.take()?.key
        var previous: Key?
        if let old {
            let work = queries.touch(old)
            work.readers[reader.interval] = work.readers[reader.interval].flatMap { $0 > 1 ? $0 - 1 : nil }
            previous = ledger.entries[id: old]?.status.hasAnswer == true ? old : previousQueries[old]
            if work.readers.isEmpty { previousQueries[old] = nil }
            queries.readersOfIDs[ObjectIdentifier(reader)] = nil
        }
        if let query, let key {
            reader.needed = (query, key)
            let work = queries.touch(key)
            work.readers[reader.interval, default: 0] += 1
            work.cause = context.inBackground()
            if !isResumed || work.cause?.cause != nil { work.needsAgeCheck = true }
            if let previous, previous != key, ledger.entries[id: key]?.status.hasAnswer != true {
                previousQueries[key] = previous
            }
            if !settings.catalog.records.isEmpty, !ValueSearch.ids(in: query.value).isEmpty {
                queries.readersOfIDs[ObjectIdentifier(reader)] = (queries.nextNumber(), reader)
            }
        }
        advance()
    }

    func noticePair(local: Key, server: Key) {
        moveReaders { ledger.entries[id: $0]?.names.contains(server) != false }
        for id in ledger.editsByName[local] { edits.candidates.insert(id) }
    }

    /// Has the readers of queries that name ids find the keys that those are now cached under.
    func moveReaders(ofKeys mayHaveMoved: (Key) -> Bool = { _ in true }) {
        let moved = queries.readersOfIDs.values.filter {
            $0.reader.needed.map { mayHaveMoved($0.key) } ?? false
        }
        for (_, reader) in moved.sorted(by: { $0.number < $1.number }) {
            setQuery(reader.needed?.query, of: reader)
        }
    }

    // MARK: Following an entry

    func noticeEntry(_ key: Key, was old: Entry?, _ context: CacheContext) {
        let (work, entry) = (queries.touch(key), ledger.entries[id: key])
        if entry?.status.hasAnswer == true && !previousQueries.isEmpty { previousQueries[key] = nil }
        if work.isNeeded, work.cause == nil, entry?.status.isInvalid == true, old?.status.isInvalid == false {
            work.cause = context.inBackground()
        }
        let run = entry?.status.run
        guard run?.began != work.request?.began else { return }
        work.request.take()?.effect?.cancel()
        work.progress = PageProgress()
        work.pagesAtLastFailure = 0
        if let entry, run != nil { startFetch(entry, work) } else { work.failures = 0 }
    }

    private func startFetch(_ entry: Entry, _ work: QueryWork) {
        guard let context, let run = entry.status.run else { return }
        let (attempt, progress, action) = (attempt, work.progress, settings.action)
        let (retries, failures) = (settings.fetchRetries, work.failures)
        let fetch = ActionStream.run { send in
            // An attempt that has brought a page is progress, and does not use up a retry.
            let change = await attempt.fetch(
                entry, progress: progress, isLast: { failures >= retries && !($0 && retries > 0) }, send)
            await send(action(change))
        }
        let named = entry.query.naming(fetch, page: run.isForNextPage ? entry.page?.pageCount : nil)
        let effect = (work.cause ?? context.detached()).run(named)
        work.request = OpenRequest(began: run.began, startedAt: context.clock.now, effect: effect)
    }

    func noteEnd(ofFetch key: Key, answer: AnyValue?) {
        guard let work = queries.works[key] else { return }
        work.request?.effect = nil
        work.lastEnded = work.request?.began
        work.wasRestarted = false
        work.cause = nil
        if let answer { reportCopies(in: answer, to: key) }
    }

    /// A record that a query does not share is a copy, which no edit or push would reach.
    private func reportCopies(in answer: AnyValue, to key: Key) {
        let catalog = settings.catalog
        guard !catalog.records.isEmpty, !queries.searchedTypes.contains(ObjectIdentifier(key.type)) else {
            return
        }
        let rows = ledger.entries[id: key]?.rows
        let searched: [any Encodable] = rows.map { Array($0.records(in: answer).prefix(8)) } ?? [answer]
        let isRecord: (Any.Type) -> Bool = { catalog.lists($0) && $0 is any RemoteRecord.Type }
        let copies = searched.compactMap { ValueSearch.firstType(inside: $0, where: isRecord) }
        guard let copy = rows == nil && isRecord(type(of: answer)) ? type(of: answer) : copies.first else {
            return
        }
        queries.searchedTypes.insert(ObjectIdentifier(key.type))
        context?.reportIssue(
            """
            The answer to \(MessageName(type: key.type)) holds a copy of \(MessageName(type: copy)), which no edit \
            or push will reach. Hold its id there, and give the record to request.keep.
            """)
    }

    func scheduleRetry(ofFetch key: Key, after error: RemoteError) {
        guard let work = queries.works[key], work.request != nil else { return }
        work.failures = work.progress.count > work.pagesAtLastFailure ? 1 : work.failures + 1
        work.pagesAtLastFailure = work.progress.count
        let wait = backoff(afterFailures: work.failures, notBefore: error.earliestRetry(after: date))
        work.request?.effect = startTimer(.dispatch(settings.event(.fetchRetryIsDue(key))), after: wait)
    }

    func retryFetch(_ key: Key) {
        guard let work = queries.works[key], let entry = ledger.entries[id: key], work.request != nil else {
            return
        }
        work.request?.effect = nil
        // With no pages in hand it is a new request, whose answer is as new as that.
        if work.progress.count > 0 {
            startFetch(entry, work)
        } else {
            send(.beginFetch(key), causedBy: work.cause)
        }
    }

    // MARK: Deciding

    func updateQueries() -> [(change: CacheChange, cause: CacheContext?)] {
        var changes: [(change: CacheChange, cause: CacheContext?)] = []
        for key in exchange(&queries.unsettled, with: OrderedSet()) {
            guard let work = queries.works[key] else { continue }
            let entry = ledger.entries[id: key]
            if entry == nil, work.isRequested, case let moved = ledger.deviceKey(ofQuery: key), moved != key {
                // The query names a record that has since turned out to be one of this device's.
                work.isRequested = false
                queries.touch(moved).isRequested = true
                changes.append((.expire(moved), work.cause))
            }
            if let change = nextChange(for: work, entry: entry) {
                changes.append((change, work.cause))
                queries.unsettled.insert(key)
            } else {
                updatePoll(of: work, status: entry?.status)
                updateUse(of: work, entry: entry)
            }
        }
        return changes
    }

    private func nextChange(for work: QueryWork, entry: Entry?) -> CacheChange? {
        let status = entry?.status ?? FetchStatus()
        if isLoaded, isSignedIn, exchange(&work.needsAgeCheck, with: false), status.want == .never,
            isTooOld(status)
        {
            return .expire(work.key)
        }
        var phase = wantedPhase(for: work, entry: entry, status: status)
        // An event's request ends when the fetch does, or has to wait.
        if work.isRequested && (phase == .idle || phase == .paused) {
            work.isRequested = false
            phase = wantedPhase(for: work, entry: entry, status: status)
        }
        guard let phase else { return status.run == nil ? .beginFetch(work.key) : nil }
        return phase == status.phase ? nil : .wait(work.key, as: phase)
    }

    /// Nil if a fetch should be running.
    private func wantedPhase(for work: QueryWork, entry: Entry?, status: FetchStatus) -> FetchStatus.Phase? {
        guard work.isNeeded, status.wantsFetch || !isLoaded else {
            guard let entry, !entry.edits.isEmpty else { return .idle }
            return !canConnect || (entry.sendingCount == 0 && entry.waitingCount > 0) ? .paused : .idle
        }
        guard canConnect else { return .paused }
        guard isLoaded else { return .queued }
        if status.run != nil { return nil }
        if let entry, !entry.blockers.isEmpty {
            limitHolds(of: entry.blockers)
            return entry.sendingCount > 0 ? .queued : .paused
        }
        let names =
            entry?.names ?? (settings.catalog.records.isEmpty ? [] : ValueSearch.ids(in: work.key.value))
        let isAfterEdits = status.want == .afterEdits && !status.isNextPageDue && !ledger.holdingEdits.isEmpty
        guard isAfterEdits || ledger.firstUnknown(among: names) != nil else { return nil }
        queries.waitingForEdits.insert(work.key)
        if isAfterEdits { limitHolds(of: ledger.holdingEdits) }
        return edits.sendingRecordEdit == nil ? .paused : .queued
    }

    func isTooOld(_ status: FetchStatus) -> Bool {
        // A date in the future means that the device's clock has been set back.
        guard let age = status.fetchedAt.map(date.timeIntervalSince), age > -1 else { return true }
        return max(age, 0) >= settings.staleAfter.inSeconds
    }

    func isUnderWay(query key: Key, since: Stamp) -> Bool {
        guard let entry = ledger.entries[id: key] else { return false }
        if entry.sendingCount > 0 && canConnect { return true }
        let hasEnded = queries.works[key]?.lastEnded ?? .min > since && entry.status.nextPage == .unwanted
        return !hasEnded && (entry.status.phase == .queued || entry.status.run != nil)
    }

    /// The interval counts from the end of a fetch, so a slow server is never asked twice at once.
    private func updatePoll(of work: QueryWork, status: FetchStatus?) {
        let isDue = canConnect && group?.isInForeground == true && status?.want == .never
        let interval = isDue ? work.readers.keys.lazy.compactMap { $0 }.min() : nil
        guard interval != work.poll?.interval else { return }
        work.poll.take()?.timer.cancel()
        guard let interval, let timer = startTimer(.just(settings.action(.expire(work.key))), after: interval)
        else { return }
        work.poll = (interval, timer)
    }

    // MARK: Dropping what nobody needs

    private func updateUse(of work: QueryWork, entry: Entry?) {
        if work.isNeeded || entry?.edits.isEmpty != true {
            queries.unused.remove(id: work.key)
            if entry == nil && !work.isNeeded { queries.forget(work.key) }
        } else if let now = context?.clock.now, !queries.unused.contains(id: work.key) {
            queries.unused.append(QueryTable.Unused(id: work.key, since: now))
        }
    }

    func scheduleCleanUp() {
        guard let context, !queries.isCleanUpQueued else { return }
        guard let oldest = queries.unused.first else { return queries.cleanUpTimer.take()?.cancel() ?? () }
        if ledger.entries.count > settings.capacity {
            // As an event it waits for the queued actions, which may yet need an entry.
            queries.isCleanUpQueued = true
            context.detached().dispatch(settings.event(.cleanUpIsDue))
        } else if queries.cleanUpTimer == nil, let lifetime = settings.keepUnusedFor {
            let wait = lifetime - oldest.since.duration(to: context.clock.now)
            queries.cleanUpTimer = startTimer(.dispatch(settings.event(.cleanUpIsDue)), after: wait)
        }
    }

    func cleanUp() {
        guard let now = context?.clock.now else { return }
        // An event from the timer ends the timer. A queued one leaves it running.
        if !exchange(&queries.isCleanUpQueued, with: false) { queries.cleanUpTimer = nil }
        var dropped: [Key] = []
        while let oldest = queries.unused.first,
            ledger.entries.count - dropped.count > settings.capacity
                || settings.keepUnusedFor.map({ oldest.since.duration(to: now) >= $0 }) == true
        {
            dropped.append(queries.unused.removeFirst().id)
        }
        if dropped.isEmpty { scheduleCleanUp() } else { send(.drop(dropped)) }
    }
}
