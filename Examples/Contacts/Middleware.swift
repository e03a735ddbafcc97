import Sluice

package func appMiddleware(directory: Directory) -> Pipeline<AppState> {
    Pipeline {
        AccountMiddleware(directory: directory)
        Pipeline(sessionScope) { SessionMiddleware(directory: directory) }
    }
}

struct AccountMiddleware: EventMiddleware {
    let directory: Directory

    func handle(event: AccountEvent, context: MiddlewareContext<AppState>, next: NextEvent) {
        switch event {
        case .didTapSignIn(let name):
            context.trigger(NoticeAction.show("Signing in…"))
            let signIn = ActionStream.run { send in
                await send(SessionAction.begin(try await directory.signIn(name: name)))
                await send(NoticeAction.clear)
            }
            context.run(signIn.catch { _ in NoticeAction.show("No such account.") }.latest(id: "sign in"))
        case .didTapSignOut:
            context.run(.cancel(id: "sign in"))
            // A list of actions is reduced in order. Ending the session stops everything that it was running.
            context.trigger([NoticeAction.show("Signed out."), SessionAction.end])
        }
        next(event)
    }
}

/// Made afresh for each session. It has no code to cancel anything.
struct SessionMiddleware: EventMiddleware {
    let directory: Directory

    func start(context: MiddlewareContext<Session>) {
        // A list of streams runs in order: presence is followed once the contacts are in.
        let steps: [ActionStream] = [
            .run { send in await send(ContactsAction.set(try await directory.contacts())) },
            .from(directory.presence()) {
                $0.isOnline ? PresenceAction.arrive($0.name) : PresenceAction.leave($0.name)
            },
        ]
        context.run(.concat(steps))
    }

    func handle(event: ProfileEvent, context: MiddlewareContext<Session>, next: NextEvent) {
        switch event {
        case .didEnterStatus(let text): context.trigger(StatusAction.set(text))
        }
        next(event)
    }
}
