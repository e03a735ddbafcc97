import Foundation
import Sluice
import SluicePersistence
import SluiceSupport

/// Does for one cache whatever its state and its readers call for.
///
/// It works in two steps. After each of its actions, `notice` makes the effects match the ledger: a request runs exactly
/// while the ledger says that it is open. Then, once none of its actions is queued, `advance` decides what should begin
/// or wait next, and says so with more actions.
final class CacheRunner: CacheSource, @unchecked Sendable {
    let settings: CacheSettings
    /// Nil before the start and after the end. What it sends is caused by the message being handled.
    private(set) var context: CacheContext?
    private(set) var group: CacheGroup?
    /// The cache as this runner's last action left it.
    private(set) var contents = CacheContents()
    private(set) var epoch = Date.distantPast
    let sharedValues = SharedValues()
    var storage: StorageWork?
    var load = LoadProgress()
    /// Whether it runs the end of a recording again. The load and the first readers' fetches then lie in the past.
    var isResumed = false

    /// Who is signed in, and who was when the event that is being handled was dispatched.
    private(set) var account: String?
    var dispatchingAccount: String?
    var departures = Departures() { didSet { storage?.file.note(departures) } }

    var queries = QueryTable()
    var edits = EditTable()
    var waiters: [Waiter] = []
    private var queuedActions = 0
    /// Those of them that must be made even if the feature ends before their turn.
    private var queuedCommands: [CacheChange] = []
    private var isReducing = false
    /// What readers that started first have asked for. It is nil once this runner has started.
    private var earlyWork: [() -> Void]? = []

    init(_ settings: CacheSettings) { self.settings = settings }

    var ledger: Ledger { _read { yield contents.live } }
    var date: Date { epoch + (context?.clock.now.offset.inSeconds ?? 0) }
    var attempt: Attempt { Attempt(ledger: ledger, sharedValues: sharedValues, epoch: epoch) }
    /// Whether the ledger belongs to whoever is signed in.
    var isSignedIn: Bool { !settings.hasAccounts || (account != nil && account == ledger.account) }
    var canConnect: Bool { isSignedIn && group?.isOnline == true && ledger.session != .expired }
    var isLoaded: Bool { load.phase != .loading }

    override var shownLedger: Ledger {
        // Subscribers are told of an action before this runner is.
        let live = (isReducing ? context?.state ?? contents : contents).live
        return live.account == account || live.account == nil ? live : Ledger()
    }

    // MARK: Beginning and ending

    func start(_ context: CacheContext, storage: StorageWork?, account: String?) {
        self.context = context
        self.storage = storage
        self.account = account
        dispatchingAccount = account
        if account != nil { departures.signedIn = account }
        epoch = context[.date]() - context.clock.now.offset.inSeconds
        group = context[CacheGroup.key]
        group?.add(self, hearing: context[.systemNotifications])
        for mistake in settings.catalog.mistakes { context.reportIssue(mistake) }

        let initial = context.state
        notice(initial, after: .look, context)
        // A cache that was decoded with the rest of the state has an owner already.
        if settings.hasAccounts && account != ledger.account { send(.setAccount(account, date: date)) }
        startLoading()
        context.follow({ [self] in if $0 !== contents && !isReducing { send(.look) } }, onEnd: end)
        for work in earlyWork.take() ?? [] { work() }
        advance()
    }

    func whenStarted(_ work: @escaping () -> Void) {
        if earlyWork?.append(work) == nil { work() }
    }

    private func end() {
        guard let context = context.take() else { return }
        group?.remove(self)
        for change in queuedCommands {
            contents = contents.reduced(by: change, listed: settings.catalog.lists)
            switch change {
            case .erase, .setAccount: storage?.file.note(contents, urgency: .erase)
            default: storage?.file.note(contents, urgency: .rewrite)
            }
        }
        if let remains = storage.take()?.close(hasAccounts: settings.hasAccounts)
            ?? sendRemainingEdits(context)
        {
            group?.add(remains)
        }
        group = nil
        queries = QueryTable()
        edits = EditTable()
        waiters = []
    }

    func setAccount(_ new: String?) {
        guard new != account, let context else { return }
        account = new
        departures.signedIn = .some(new)
        sharedValues.forget()
        context.dispatch(settings.event(.accountDidChange(new)))
        send(.setAccount(new, date: date))
    }

    // MARK: Actions

    func send(_ change: CacheChange, causedBy cause: CacheContext? = nil) { send([(change, cause)]) }

    /// They are all counted first, since an idle store would handle each before the next is sent.
    func send(_ changes: [(change: CacheChange, cause: CacheContext?)]) {
        guard let context else { return }
        queuedActions += changes.count
        for (change, _) in changes where change.isCommand { queuedCommands.append(change) }
        for (change, cause) in changes { (cause ?? context).trigger(settings.action(change)) }
    }

    /// An action that was queued has been handled or dropped. One that an effect sent was never counted.
    func noteEnd(ofActionWith cause: Cause?) {
        if cause?.effect == nil { queuedActions = max(queuedActions - 1, 0) }
        advance()
    }

    func handle(_ change: CacheChange, context: CacheContext, next: (CacheChange) -> Void) {
        guard self.context != nil else { return next(change) }
        if change.isCommand, context.cause?.effect == nil, !queuedCommands.isEmpty {
            queuedCommands.removeFirst()
        }
        if context.state !== contents { repair(context, next: next) }
        reduce(prepared(change), context, next: next)
        noteEnd(ofActionWith: context.cause)
    }

    private func reduce(_ change: CacheChange, _ context: CacheContext, next: (CacheChange) -> Void) {
        isReducing = true
        next(change)
        isReducing = false
        if self.context != nil { notice(context.state, after: change, context) }
    }

    /// Notes the end of a request before its outcome is reduced, so that its effect is not cancelled as it ends.
    private func prepared(_ change: CacheChange) -> CacheChange {
        switch change {
        case .finishFetch(let answer, _, _): noteEnd(ofFetch: answer.query, answer: answer.value)
        case .failFetch(let key, _, _, let isFinal):
            if isFinal {
                noteEnd(ofFetch: key, answer: nil)
            } else {
                queries.works[key]?.request?.effect = nil
            }
        case .confirmEdit(let id, _), .failEdit(let id, _, _, _), .failToStoreEdit(let id, _):
            edits.works[id]?.request?.effect = nil
        case .load(let saved, _):
            return .load(prepared(saved: saved, isOutdated: load.phase == .failed), date: date)
        default: break
        }
        return change
    }

    /// Another reducer has replaced the cache. An older copy must bring back neither old values nor settled edits.
    private func repair(_ context: CacheContext, next: (CacheChange) -> Void) {
        let foreign = context.state
        guard foreign.live.now > 0 else {
            // A new cache is how an app empties it. With no accounts, that may be its way of signing out.
            var facts = foreign.live.facts
            let own = ledger.facts
            facts.account = own.account
            facts.now = own.now
            facts.pairs = own.pairs
            facts.edits = settings.hasAccounts ? own.edits : []
            var emptied = Ledger(facts)
            let dropped = settings.hasAccounts ? [] : own.edits
            emptied.news = dropped.map {
                .refused($0, .refusal("The cache was emptied before the edit was confirmed."))
            }
            return reduce(.restore(CacheContents(live: emptied, away: contents.away)), context, next: next)
        }
        let unseen = foreign.ledgers.map { ledger in
            var facts = ledger.facts
            facts.edits.removeAll { edits.settled.has($0.id) }
            return Ledger(facts)
        }
        let saved = prepared(saved: CacheContents(ledgers: unseen), isOutdated: true)
        reduce(.restore(contents.adding(saved: saved, on: date)), context, next: next)
    }

    // MARK: Following the ledger

    private func notice(_ new: CacheContents, after change: CacheChange, _ context: CacheContext) {
        guard new !== contents else { return }
        let old = exchange(&contents, with: new)
        let changedEntries = new.live.entries.changedIDs(since: old.live.entries)
        let changedEdits = new.live.outbox.changedIDs(since: old.live.outbox)

        noteForStorage(change, old: old, changedEdits: changedEdits)
        // The news of an initial state has been told by the store that it was copied from.
        if case .look = change {} else { for news in new.live.news { tell(news, context) } }
        for id in changedEdits { noticeEdit(id, was: old.live.outbox[id: id]) }
        for key in changedEntries { noticeEntry(key, was: old.live.entries[id: key], context) }
        follow(up: change, changedEntries: changedEntries, context)
        for (watch, aspect) in watches.take(changedFrom: old.live, to: new.live, entries: changedEntries) {
            watch.fire(aspect)
        }
    }

    private func follow(up change: CacheChange, changedEntries: [Key], _ context: CacheContext) {
        switch change {
        case .failFetch(let key, let error, _, false): scheduleRetry(ofFetch: key, after: error)
        case .finishFetch, .pushValue, .pushRecord: limitHolds(of: ledger.holdingEdits)
        case .addEdit(let id, _, _, _) where ledger.outbox[id: id] == nil: edits.works[id] = nil
        case .load:
            moveReaders()
            finishLoading()
        case .confirmEdit, .failEdit, .discardEdit: waitForFetches(of: changedEntries, context)
        case .setAccount, .erase, .restore:
            moveReaders()
            reconsiderAll()
        case .resume: reconsiderAll()
        default: break
        }
    }

    private func tell(_ news: Ledger.News, _ context: CacheContext) {
        switch news {
        case .confirmed(let item, let body, _):
            edits.works[item.id]?.outcome?.value = .confirmed
            guard let edit = body.edit else { return }
            context.broadcast(edit.confirmation)
            for tag in edit.invalidatedTags { group?.tell(.invalidate(tag: tag)) }
        case .refused(let item, let error):
            edits.works[item.id]?.outcome?.value = .refused(error)
            if let edit = item.body.edit { context.broadcast(edit.refusal(error)) }
        case .stalled(let item):
            if let error = item.life.error { context.broadcast(EditStalled(id: item.id, error: error)) }
        case .fetchFailed(let query, let error): context.broadcast(query.failure(error))
        case .sessionExpired:
            context.broadcast(SessionExpired())
            reconsiderAll()
        case .paired(let local, let server): noticePair(local: local, server: server)
        case .mistake(let text): context.reportIssue(text)
        }
    }

    // MARK: Deciding

    func reconsiderAll() {
        for work in queries.inOrder { queries.unsettled.insert(work.key) }
    }

    /// Edits go first, since one that begins can make a fetch pointless.
    func advance() {
        guard queuedActions == 0, context != nil else { return }
        var changes = beginEdits()
        if changes.isEmpty { changes = updateQueries() }
        guard changes.isEmpty else { return send(changes) }
        saveIfNeeded()
        scheduleCleanUp()
        if !waiters.isEmpty { releaseWaiters() }
    }

    /// Timers belong to no message, so nothing waits for them.
    func startTimer(_ stream: ActionStream, after delay: Duration) -> EffectHandle? {
        context?.detached().run(stream.delay(max(delay, .zero)).cancellable(id: CacheEffect.timer))
    }

    func backoff(afterFailures failures: Int, notBefore earliest: Date? = nil) -> Duration {
        guard var random = context?[.random] else { return .zero }
        let wait = settings.wait(afterFailures: failures, using: &random)
        return max(wait, date.duration(to: earliest))
    }

    // MARK: Waiting

    /// Keeps the sender's `dispatchAndWait` from returning, if there is one.
    func wait(for subject: Waiter.Subject, _ context: CacheContext) {
        guard context.isAwaited else { return }
        let effect = context.run(ActionStream.listen { _ in {} }.cancellable(id: CacheEffect.awaiting))
        waiters.append(Waiter(subject: subject, effect: effect))
    }

    /// Whoever awaits a verdict also waits for the fetches that it has made wanted.
    private func waitForFetches(of keys: [Key], _ context: CacheContext) {
        for key in keys
        where queries.works[key]?.isNeeded == true && ledger.entries[id: key]?.status.isInvalid == true {
            wait(for: .query(key, since: ledger.now), context)
        }
    }

    private func releaseWaiters() {
        var released: [EffectHandle] = []
        waiters.removeAll { waiter in
            let isBusy =
                switch waiter.subject {
                case .edit(let id): isUnderWay(edit: id)
                case .query(let key, let since):
                    isUnderWay(query: ledger.deviceKey(ofQuery: key), since: since)
                }
            if !isBusy { released.append(waiter.effect) }
            return !isBusy
        }
        for effect in released { effect.cancel() }
    }
}
