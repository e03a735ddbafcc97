import Sluice
import SluicePersistence
import SluiceSupport

/// Connects the runner of one cache to its feature: to the messages of its schema's types, its account and its storage.
struct CacheLine<State, Schema: RemoteSchema> {
    private typealias Line = Pipeline<CacheContents>

    let contents: KeyPath<State, CacheContents>
    let settings: CacheSettings
    let persistence: PersistenceMiddleware<State, RemoteCache<Schema>>?
    let account: ((State) -> String?)?

    var optionalContents: KeyPath<State, CacheContents?> { contents.appending(path: \.optional) }

    func pipeline(for runner: CacheRunner) -> Pipeline<State> {
        let catalog = settings.catalog
        let messages = Line {
            for query in catalog.queries { query.line(for: runner) }
            for record in catalog.records { record.line(for: runner) }
            for edit in catalog.edits { edit.line(for: runner) }
            Line.on(event: RemoteSignal<Schema>.self) { event, _ in runner.handle(event.signal) }
            ChangeMiddleware(runner: runner)
        }
        let pipeline = Pipeline<State> {
            Pipeline<State>.onStart { start(runner, $0) }
            CacheMonitor(runner: runner, account: account)
            messages.lift(contents)
        }
        return catalog.readableTypes.reduce(pipeline.allowingLive(CacheGroup.key)) {
            $0.with(CacheSource.keys(for: $1).source, runner)
        }
    }

    private func start(_ runner: CacheRunner, _ context: MiddlewareContext<State>) {
        for type in settings.catalog.ignorableTypes { context.allowUntaken(type) }
        runner.isResumed = context[.isRerun] && context.state[keyPath: contents].live.now > 0
        if persistence != nil && !runner.isResumed { runner.load.phase = .loading }
        runner.start(context.child(contents), storage: storage(context), account: account?(context.state))
        // The monitor hears only of this feature's actions, and an ancestor's may change the account too.
        if let account { context.follow { runner.setAccount(account($0)) } }
    }

    private func storage(_ context: MiddlewareContext<State>) -> StorageWork? {
        guard let persistence else { return nil }
        guard !context[.isRerun] else {
            // The test kit replaces this body with what the load sent when it was recorded.
            context.detached().run(.run { _ in }.cancellable(id: CacheEffect.storage))
            return nil
        }
        let file = CacheFile.Settings(
            storage: persistence.storage(context.state), migrations: persistence.migrations,
            catalog: settings.catalog,
            executor: context.taskExecutor)
        return StorageWork(
            CacheFile(file, inbox: context.detached().inbox), in: persistence.sessions,
            delay: persistence.delay)
    }

    private struct ChangeMiddleware: ActionMiddleware {
        let runner: CacheRunner

        func handle(action: RemoteAction<Schema>, context: CacheContext, next: NextAction) {
            runner.handle(action.change, context: context) { next(RemoteAction<Schema>($0)) }
        }
    }

    /// Hears what no typed middleware can: a change of account before any subscriber acts on it, and what goes untaken.
    private struct CacheMonitor: MonitoringMiddleware {
        let runner: CacheRunner
        let account: ((State) -> String?)?

        func interest(in messageType: Any.Type) -> MonitorInterest {
            account != nil && messageType is any ActionProtocol.Type
                && messageType != RemoteAction<Schema>.self
                ? .reducing : .none
        }

        func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
            if let account { runner.setAccount(account(context.state)) }
        }

        func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {
            if reason == .loopStopped && message.message is RemoteAction<Schema> {
                runner.noteEnd(ofActionWith: message.cause)
            }
            // An edit that was dispatched just before its cache's feature ended is still the user's work.
            guard reason == .instanceEnded, message.cause.effect == nil, let body = EditBody(message.message),
                let edit = body.edit, runner.settings.catalog.lists(type(of: edit)), let own = runner.context,
                runner.group?.isFirstToHear(of: message.cause) == true
            else { return }
            runner.submit(edit, body: body, context: own)
        }

        func didHandle(_ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>) {
            guard outcome == .untaken, let report = report(ofUntaken: message.message),
                runner.group?.isFirstToHear(of: message.cause) == true
            else { return }
            context.reportIssue(report)
            guard let edit = message.message as? any OutboxEdit else { return }
            OutcomeBox.claim(for: edit)?.value = .refused(.refusal(report))
            context.broadcast(edit.refusal(.refusal(report)))
        }

        private func report(ofUntaken message: any Sendable) -> String? {
            let name = MessageName(type: type(of: message))
            if message is any EditRefusal {
                return
                    "Nothing took \(name), so the user's edit has vanished in silence. Add a reducer that takes it."
            } else if let error = message as? PersistenceError, error.location == runner.storage?.location {
                return "\(error). To tell the user, add a reducer that takes PersistenceError."
            }
            let subject =
                message is any OutboxEdit
                ? type(of: message) : (type(of: message) as? any EventForCache.Type)?.subject
            return subject.map {
                "\(MessageName(type: $0)) is not among the types of \(runner.settings.catalog.schemaName). Add it there."
            }
        }
    }
}

extension CacheContents {
    fileprivate var optional: CacheContents? { self }
}

extension Catalog {
    /// The types by which a reader finds the cache.
    var readableTypes: [Any.Type] { queries.map { $0 } + records.map { $0 } }

    /// The events that a cache takes. A nearer cache is meant to take them first.
    var messageTypes: [Any.Type] {
        queries.map { $0.eventType } + records.map { $0.pushType } + edits.map { $0 }
    }

    fileprivate var ignorableTypes: [Any.Type] {
        queries.map { $0.failureType } + edits.map { $0.confirmationType }
            + [EditStalled.self, SessionExpired.self, PersistenceRecovery.self]
    }
}

extension RemoteQuery {
    fileprivate static var eventType: Any.Type { RemoteEvent<Self>.self }
    fileprivate static var failureType: Any.Type { FetchFailed<Self>.self }

    fileprivate static func line(for runner: CacheRunner) -> Pipeline<CacheContents> {
        .on(event: RemoteEvent<Self>.self) { runner.handle($0, context: $1) }
    }
}

extension RemoteRecord {
    fileprivate static var pushType: Any.Type { RecordPush<Self>.self }

    fileprivate static func line(for runner: CacheRunner) -> Pipeline<CacheContents> {
        .on(event: RecordPush<Self>.self) { push, _ in runner.handle(push) }
    }
}

extension OutboxEdit {
    fileprivate static var confirmationType: Any.Type { EditConfirmed<Self>.self }

    fileprivate static func line(for runner: CacheRunner) -> Pipeline<CacheContents> {
        .on(event: Self.self) { edit, context in
            guard let body = EditBody(edit) else {
                return context.reportIssue(
                    "\(MessageName(type: Self.self)) must be a RecordEdit or a RemoteEdit.")
            }
            runner.submit(edit, body: body, context: context)
        }
    }
}
