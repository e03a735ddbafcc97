import Sluice

/// Connects one instance of a feature to the session that keeps its part.
final class PersistenceLine<State, Part: Codable & Equatable & Sendable>: ActionMiddleware,
    MonitoringMiddleware
{
    private typealias Session = PersistenceSession<Part>

    private let settings: PersistenceMiddleware<State, Part>
    private var session: Session?
    /// The number by which the session is ended.
    private var number = 0
    private var load: EffectHandle?

    init(_ settings: PersistenceMiddleware<State, Part>) { self.settings = settings }

    func start(context: MiddlewareContext<State>) {
        let rowOrigin: Session.Origin = context.cause == nil ? .initialRow : .addedRow
        let context = context.detached()
        context.allowUntaken(PersistenceRecovery.self)
        context.allowUntaken(SecretWasLeftOut.self)
        guard !context[.isRerun] else {
            // The test kit replaces this body with what the load sent when it was recorded.
            context.run(.run { _ in })
            return
        }
        begin(settings.hasStorageForEachRow ? rowOrigin : .appDefault, context)
        var rowID = id(of: context.state)
        context.follow { [self] state in
            guard let session else { return }
            let value = state[keyPath: settings.part]
            if settings.hasStorageForEachRow, exchange(&rowID, with: id(of: state)) != rowID,
                settings.storage(state).location != session.location
            {
                // The row has changed its id. What it saved under the old one stays there.
                let origin: Session.Origin = session.holds(value) ? .movedRow : .addedRow
                load?.cancel()
                settings.sessions.end(number)
                begin(origin, context)
            } else {
                session.note(value)
                scheduleSave(of: session, after: settings.delay, context)
            }
        } onEnd: { [self] in
            settings.sessions.end(number)
        }
    }

    private func begin(_ origin: Session.Origin, _ context: MiddlewareContext<State>) {
        let session = Session(
            settings, state: context.state, origin: origin, inbox: context.inbox,
            executor: context.taskExecutor)
        self.session = session
        number = settings.sessions.add(session)
        load = context.run(session.use.effect { send in try await session.load(send) })
    }

    /// Merges the loaded value with any edit made meanwhile.
    func handle(action: PersistenceLoad<Part>, context: MiddlewareContext<State>, next: NextAction) {
        guard action.mark === settings.mark, let session, session.acceptLoad() else { return next(action) }
        let before = context.state[keyPath: settings.part]
        let value = session.resolve(current: before, saved: action.value)
        LoadInProgress.run { next(PersistenceLoad(part: action.part, value: value, mark: action.mark)) }
        // If later middleware has stopped the load, the first edit would replace all that was saved.
        let after = context.state[keyPath: settings.part]
        guard
            ValueComparison.hasChanged(from: before, to: after)
                || !ValueComparison.hasChanged(from: before, to: value)
        else { return }
        let isSaveDue = session.finishLoading(with: after, saved: action.value)
        scheduleSave(of: session, after: isSaveDue ? .zero : settings.delay, context.detached())
    }

    func interest(in messageType: Any.Type) -> MonitorInterest {
        messageType == PersistenceError.self ? .handling : .none
    }

    /// Reports its own error as an issue if nothing took it, in every build.
    func didHandle(_ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>) {
        guard outcome == .untaken, let error = message.message as? PersistenceError,
            error.location == session?.location
        else { return }
        context.reportIssue("\(error). To tell the user, add a reducer that takes PersistenceError.")
    }

    private func scheduleSave(of session: Session, after wait: Duration, _ context: MiddlewareContext<State>)
    {
        guard session.scheduleSave() else { return }
        let (delay, deadline) = (settings.delay, context.clock.now.advanced(by: wait))
        context.run(session.use.effect { send in try await session.save(at: deadline, every: delay, send) })
    }
}
