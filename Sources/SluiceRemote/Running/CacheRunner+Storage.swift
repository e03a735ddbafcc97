import Foundation
import Sluice
import SluicePersistence
import SluiceSupport

/// How far the load of one cache has got.
struct LoadProgress {
    enum Phase {
        /// Requests wait for the first try.
        case loading
        /// Fetches go on, and edits wait for a later try.
        case failed
        case finished
    }

    var phase = Phase.finished
    /// What came during the load, and must also reach what is loaded.
    var earlyNews: [CacheChange] = []
    var earlyTags: [String] = []
}

/// Loading and saving.
extension CacheRunner {
    // MARK: Loading

    func startLoading() {
        guard let file = storage?.file else { return }
        let (action, event, date) = (settings.action, settings.event, date)
        let read = file.use.effect { send in
            let (saved, recovery) = try await send.retrying(file.load) {
                await send.dispatch(event(.loadDidFail))
            }
            for notice in file.storage.notices.takeThoseOfLoad() { await send(notice) }
            if let recovery { await send(recovery) }
            await send(action(.load(saved, date: date)))
        }
        context?.detached().run(read.cancellable(id: CacheEffect.storage))
    }

    /// Sends news from the server, and keeps it for what is still being loaded, which is older.
    func sendNews(_ change: CacheChange) {
        if !isLoaded || load.phase == .failed && change.isDeletion { load.earlyNews.append(change) }
        send(change)
    }

    /// What may be shown of a saved cache. The values of an account that has left are erased.
    func prepared(saved: CacheContents, isOutdated: Bool) -> CacheContents {
        var ledgers = saved.ledgers.map { aged($0, isOutdated: isOutdated) }
        if !settings.hasAccounts { ledgers[0].account = ledger.account }
        let hasUnownedEdits =
            settings.hasAccounts && ledgers.contains { $0.account == nil && !$0.outbox.isEmpty }
        if hasUnownedEdits || ledgers.contains(where: { departures.hasLeft($0) && $0.hasValues }) {
            storage?.file.note(contents, urgency: .erase)
        }
        return departures.removed(from: CacheContents(ledgers: ledgers))
    }

    /// Saved values remember when they were fetched, and are stale once that is too long ago.
    private func aged(_ saved: Ledger, isOutdated: Bool) -> Ledger {
        var ledger = saved
        for entry in saved.entries where isOutdated || isTooOld(entry.status) {
            ledger.updateEntry(entry.id) { $0.status.invalidate(.now) }
        }
        return ledger
    }

    func finishLoading() {
        guard let context else { return }
        let early = exchange(&load, with: LoadProgress())
        storage?.finishLoading()
        departures.erasedAccounts = []
        for change in early.earlyNews { send(change) }
        for tag in early.earlyTags { invalidate(tag: tag, context) }
        for item in ledger.outbox where item.body.unreadable != nil {
            if let error = item.life.error { context.broadcast(EditStalled(id: item.id, error: error)) }
        }
        if early.phase == .failed { hurry(ledger.outbox) }
        reconsiderAll()
    }

    func noteLoadFailure() {
        load.phase = .failed
        // Fetches now go on, and may bring what is newer than the rest. All that is saved will count as stale.
        load.earlyNews.removeAll { !$0.isDeletion }
        storage?.file.use.firstTry.open()
        reconsiderAll()
        advance()
    }

    // MARK: Saving

    func noteForStorage(_ change: CacheChange, old: CacheContents, changedEdits: [UUID]) {
        guard let file = storage?.file else { return }
        let account = ledger.account
        var urgency: CacheFile.Urgency = ledger.hasNewValues ? .values : .nothing
        switch change {
        // The lines of early edits may name records by ids that the load has replaced.
        case .load where old.hasEdits: return file.note(contents, urgency: .rewrite)
        case .load: return file.note(contents, urgency: old.live.hasValues ? .values : .nothing)
        case .erase: return file.note(contents, urgency: .erase)
        case .restore: return file.note(contents, urgency: .rewrite)
        case .setAccount:
            let hasLeft =
                old.live.account != nil || old.away.contains { $0.account != account && $0.hasValues }
            let isAdopted = old.live.hasValues || !old.live.outbox.isEmpty
            return file.note(contents, urgency: hasLeft ? .erase : isAdopted ? .rewrite : .nothing)
        case .addEdit(_, _, let author, _) where author != account: urgency = .rewrite
        case .finishFetch, .pushValue, .invalidate, .confirmEdit:
            if settings.staleAfter > .zero { urgency = max(urgency, .dates) }
        default: break
        }
        var lines = ledger.ids.byLocal.dropFirst(old.live.ids.byLocal.count).map {
            JournalLine(account: account, pair: $0)
        }
        var confirmed: UUID?
        for case .confirmed(let item, _, let reply) in ledger.news {
            lines.append(JournalLine(account: account, confirmed: item.id, reply: reply))
            confirmed = item.id
        }
        for id in changedEdits where id != confirmed {
            let item = ledger.outbox[id: id]
            lines.append(item == nil ? JournalLine(removed: id) : JournalLine(account: account, edit: item))
        }
        file.note(contents, lines: lines, urgency: urgency)
    }

    func saveIfNeeded() {
        guard let storage, load.phase == .finished, !storage.isSaving else { return }
        if storage.file.hasUrgentChanges { return save(includingValues: false) }
        guard storage.saveTimer == nil, storage.file.hasNewValues else { return }
        let wait = storage.delay * storage.file.patience
        storage.saveTimer = startTimer(.dispatch(settings.event(.saveIsDue)), after: wait)
    }

    func save(includingValues: Bool) {
        guard let storage, load.phase == .finished, !storage.isSaving else { return }
        storage.isSaving = true
        let (file, event) = (storage.file, settings.event)
        let save = file.use.effect { send in
            let recovery = try await send.retrying { try await file.save(includingValues: includingValues) }
                .recovery
            if let recovery { await send(recovery) }
            await send.dispatch(event(.didSave))
        }
        context?.detached().run(save.cancellable(id: CacheEffect.storage))
    }
}

extension Ledger {
    fileprivate var hasValues: Bool { entries.contains(where: \.status.hasAnswer) || !slots.isEmpty }
}
