import Foundation
import Sluice

/// What each event asks for.
extension CacheRunner {
    /// Whether the event that is being handled was dispatched for whoever is signed in now.
    private var isEventForLedger: Bool { isSignedIn && dispatchingAccount == account }

    func handle<Query>(_ event: RemoteEvent<Query>, context: CacheContext) {
        let key = ledger.key(of: event.query)
        switch event.kind {
        case .load:
            request(key, context).needsAgeCheck = true
            advance()
        case .refresh:
            if Query.recordType != nil, let last = ledger.recordEdits.last { wait(for: .edit(last), context) }
            refresh(request(key, context), now: context.clock.now)
        case .loadMore:
            _ = request(key, context)
            send(.askForNextPage(key))
        case .invalidate:
            if queries.works[key]?.isNeeded == true { wait(for: .query(key, since: ledger.now), context) }
            sendNews(.invalidate([key]))
        case .pushValue(let value):
            if isEventForLedger { send(.pushValue(Answer(query: key, value: .some(value)), date: date)) }
        case .pushEdit(let edit):
            if isEventForLedger { sendNews(isLoaded ? .pushEdit(.plain(edit)) : .invalidate([key])) }
        }
    }

    func handle<Record>(_ push: RecordPush<Record>) {
        guard isEventForLedger else { return }
        sendNews(push.record.map { .pushRecord(AnyRecord(record: $0)) } ?? .pushDeletion(Record.key(push.id)))
    }

    private func request(_ key: Key, _ context: CacheContext) -> QueryWork {
        let work = queries.touch(key)
        work.isRequested = true
        work.cause = context.inBackground()
        wait(for: .query(key, since: ledger.now), context)
        return work
    }

    private func refresh(_ work: QueryWork, now: StoreClock.Instant) {
        let entry = ledger.entries[id: work.key]
        if let request = work.request, !exchange(&work.wasRestarted, with: true) || request.hangs(at: now) {
            send(.wait(work.key, as: .queued))
        }
        let isPlain = entry.map { $0.rows == nil } ?? false
        hurry(
            isPlain ? Array(entry?.edits ?? Table()) : ledger.recordEdits.compactMap { ledger.outbox[id: $0] }
        )
        sendNews(.invalidate([work.key]))
    }

    func hear(_ event: RemoteCacheEvent, hasReconnected: Bool) {
        guard let context else { return }
        switch event.kind {
        case .invalidate(let tag):
            invalidate(tag: tag, context)
        case .didGoOffline:
            reconsiderAll()
        case .didEnterBackground:
            reconsiderAll()
            save(includingValues: true)
        case .didGoOnline, .networkDidReturn, .didEnterForeground, .resume:
            if event == .resume { send(.resume) }
            catchUp(restartingAttempts: hasReconnected, context)
        case .discard(let id):
            if ledger.outbox[id: id] != nil { send(.discardEdit(id)) }
        case .retry(let id):
            guard let item = ledger.outbox[id: id] else { return }
            wait(for: .edit(id), context)
            if case .delayed = item.life.phase { send(.wakeEdits([id])) } else { hurry([item]) }
        case .erase(let account):
            guard settings.hasAccounts == (account != nil) else { return }
            if load.phase != .finished { departures.erasedAccounts.insert(account) }
            send(.erase(account: account))
        }
        advance()
    }

    func invalidate(tag: String, _ context: CacheContext) {
        if !isLoaded { load.earlyTags.append(tag) }
        let tagged = queries.works.values.filter { $0.tags.contains(tag) }.sorted { $0.number < $1.number }
        for work in tagged where work.isNeeded { wait(for: .query(work.key, since: ledger.now), context) }
        if !tagged.isEmpty { send(.invalidate(tagged.map(\.key))) }
    }

    private func catchUp(restartingAttempts: Bool, _ context: CacheContext) {
        for work in queries.inOrder {
            queries.touch(work.key)
            guard work.isNeeded else { continue }
            work.needsAgeCheck = true
            work.cause = context.inBackground()
            // A fetch that waits to be retried has no request to hang.
            if work.failures == 0 && work.request?.hangs(at: context.clock.now) == true {
                send(.wait(work.key, as: .queued))
            }
        }
        hurry(ledger.outbox, restartingAttempts: restartingAttempts)
    }

    func handle(_ signal: CacheSignal) {
        switch signal {
        case .accountDidChange(let account): dispatchingAccount = account
        case .fetchRetryIsDue(let key): retryFetch(key)
        case .cleanUpIsDue: cleanUp()
        case .loadDidFail: noteLoadFailure()
        case .saveIsDue:
            storage?.saveTimer = nil
            save(includingValues: true)
        case .didSave:
            storage?.isSaving = false
            saveIfNeeded()
        }
    }
}
