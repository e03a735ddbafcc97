import Foundation
import Sluice

/// The work of every pending edit.
struct EditTable {
    var works: [UUID: EditWork] = [:]
    /// The plain edits whose turn may have come, in the order that it came.
    var candidates = OrderedSet<UUID>()
    var sendingPlainEdits: Set<UUID> = []
    var sendingRecordEdit: UUID?
    /// The latest edits to have left the outbox, which an older copy of the cache must not bring back.
    private(set) var settled = OrderedSet<UUID>()

    mutating func settle(_ id: UUID) {
        settled.insert(id)
        if settled.count > 10_000 { settled.remove(settled[0]) }
    }
}

/// Sending what waits.
extension CacheRunner {
    private static let openPlainEditLimit = 6
    private static let stalledRetryInterval = Duration.seconds(300)

    func submit(_ edit: any OutboxEdit, body: EditBody, context: CacheContext) {
        let outcome = OutcomeBox.claim(for: edit)
        if let error = reasonToRefuse(edit) {
            outcome?.value = .refused(error)
            return context.broadcast(edit.refusal(error))
        }
        let id = storage?.distinguishing(context[.uuid]()) ?? context[.uuid]()
        let work = EditWork()
        work.cause = context.inBackground()
        work.outcome = outcome
        outcome?.value = .waiting(id)
        edits.works[id] = work
        wait(for: .edit(id), context)
        let until = edit.sendDelay > .zero ? date + edit.sendDelay.inSeconds : nil
        send(
            .addEdit(
                id, body, account: settings.hasAccounts ? dispatchingAccount : ledger.account,
                delayedUntil: until))
    }

    private func reasonToRefuse(_ edit: any OutboxEdit) -> RemoteError? {
        if settings.hasAccounts && dispatchingAccount == nil { return .refusal("Nobody is signed in.") }
        return storage?.reasonNotToStore(edit, in: contents).map {
            .refusal("The edit cannot be stored: \($0).")
        }
    }

    // MARK: Following an edit

    func noticeEdit(_ id: UUID, was old: OutboxItem?) {
        let item = ledger.outbox[id: id]
        let work = edits.works[id] ?? EditWork()
        edits.works[id] = item == nil ? nil : work
        if (item ?? old)?.query == nil {
            for key in exchange(&queries.waitingForEdits, with: OrderedSet()) {
                queries.unsettled.insert(key)
            }
        }
        if item?.life.began != work.request?.began {
            work.request.take()?.effect?.cancel()
            edits.sendingPlainEdits.remove(id)
            if edits.sendingRecordEdit == id { edits.sendingRecordEdit = nil }
        }
        guard let item else {
            work.cancel()
            edits.settle(id)
            if case .waiting = work.outcome?.value, old != nil,
                !contents.away.contains(where: { $0.outbox[id: id] != nil })
            {
                work.outcome?.value = .refused(.refusal("The edit was discarded."))
            }
            guard let old, let entry = old.query.flatMap({ ledger.entries[id: $0] }) else { return }
            for next in entry.successors(of: old) { edits.candidates.insert(next) }
            return
        }
        if !item.life.holdsReads { work.lapseTimer.take()?.cancel() }
        guard exchange(&work.phase, with: item.life.phase) != item.life.phase else { return }
        work.timer.take()?.cancel()
        switch item.life.phase {
        case .ready: if item.query != nil { edits.candidates.insert(id) }
        case .sending(let began): startAttempt(at: item, began: began, work)
        case .delayed(let until): wake(id, after: date.duration(to: until), work)
        case .resting(let notBefore):
            work.failures += 1
            var wait = backoff(afterFailures: work.failures, notBefore: notBefore)
            if item.life.isStalled { wait = max(wait, Self.stalledRetryInterval) }
            wake(id, after: exchange(&work.isRetryDue, with: false) && notBefore == nil ? .zero : wait, work)
        }
    }

    private func wake(_ id: UUID, after wait: Duration, _ work: EditWork) {
        guard wait > .zero else { return send(.wakeEdits([id])) }
        work.timer = startTimer(.just(settings.action(.wakeEdits([id]))), after: wait)
    }

    private func startAttempt(at item: OutboxItem, began: Stamp, _ work: EditWork) {
        guard let context, let edit = item.body.edit else { return }
        let (attempt, action, file) = (attempt, settings.action, storage?.file)
        let stream = ActionStream.run { send in
            // What is stored then says that it may have been sent, and that those before it are settled.
            do { try await file?.saveBeforeSending() } catch {
                return await send(action(.failToStoreEdit(item.id, .wrapping(error))))
            }
            if Task.isCancelled { return }
            await send(action(attempt.send(item, send)))
        }
        if item.query == nil {
            edits.sendingRecordEdit = item.id
        } else {
            edits.sendingPlainEdits.insert(item.id)
        }
        let effect = (work.cause ?? context.detached()).run(edit.naming(stream, key: item.id))
        work.request = OpenRequest(began: began, startedAt: context.clock.now, effect: effect)
    }

    /// Starts the timers after which these edits hold back no read. Most edits never hold one back, and need none.
    func limitHolds(of ids: OrderedSet<UUID>) {
        for id in ids {
            guard let work = edits.works[id], work.lapseTimer == nil,
                let until = ledger.outbox[id: id]?.life.holdsReadsUntil
            else { continue }
            work.lapseTimer = startTimer(
                .just(settings.action(.lapseEdit(id))), after: date.duration(to: until))
        }
    }

    // MARK: Deciding

    func beginEdits() -> [(change: CacheChange, cause: CacheContext?)] {
        guard !ledger.outbox.isEmpty else {
            if !edits.candidates.isEmpty { edits.candidates = OrderedSet() }
            return []
        }
        guard canConnect, isLoaded else { return [] }
        var chosen: [UUID] = []
        while edits.sendingPlainEdits.count + chosen.count < Self.openPlainEditLimit,
            let id = edits.candidates.first
        {
            edits.candidates.remove(id)
            guard let item = ledger.outbox[id: id], item.query != nil else { continue }
            if item.life.phase == .ready && ledger.isUnblocked(item) { chosen.append(id) }
        }
        if edits.sendingRecordEdit == nil, let head = ledger.headOfRecordEdits, head.life.phase == .ready {
            chosen.append(head.id)
        }
        return chosen.map { (.beginEdit($0, date: date), edits.works[$0]?.cause) }
    }

    /// Tries edits now, except those that the app has delayed or the server has put off.
    ///
    /// - Parameters:
    ///   - items: The edits.
    ///   - isForced: Whether a running attempt is given up even if it is young.
    func hurry(_ items: some Sequence<OutboxItem>, restartingAttempts isForced: Bool = false) {
        guard let now = context?.clock.now else { return }
        let woken = items.filter { item in
            guard let work = edits.works[item.id] else { return false }
            switch item.life.phase {
            case .ready, .delayed: return false
            case .resting(let notBefore): return notBefore.map { $0 <= date } ?? true
            case .sending:
                let restarts = isForced || work.request?.hangs(at: now) == true
                work.isRetryDue = !restarts
                return restarts
            }
        }
        if !woken.isEmpty { send(.wakeEdits(woken.map(\.id))) }
    }

    func isUnderWay(edit id: UUID) -> Bool {
        guard let item = ledger.outbox[id: id], canConnect, !item.life.isWaitingForTime else { return false }
        guard isLoaded else { return true }
        guard let query = item.query else { return edits.sendingRecordEdit != nil }
        return ledger.entries[id: query]?.sendingCount ?? 0 > 0 || !edits.candidates.isEmpty
            || (edits.sendingRecordEdit != nil && ledger.firstUnknown(among: item.names) != nil)
    }
}
