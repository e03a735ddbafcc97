import Dispatch
import Sluice
import Testing

@MainActor struct MiddlewareTests {
    protocol Tracked { var label: String { get } }
    struct Purchase: EventProtocol, ActionProtocol, Tracked { var label = "purchase" }
    struct Shout: ActionProtocol { let text: String }

    struct Events<Handled>: EventMiddleware {
        let body: (Handled, NextEvent) -> Void

        func handle(event: Handled, context: MiddlewareContext<Notes>, next: NextEvent) { body(event, next) }
    }

    struct Actions<Handled>: ActionMiddleware {
        let body: (Handled, NextAction) -> Void

        func handle(action: Handled, context: MiddlewareContext<Notes>, next: NextAction) {
            body(action, next)
        }
    }

    @Test func `Middleware runs left to right`() {
        var steps: [String] = []
        func stage(_ name: String) -> Actions<any ActionProtocol> {
            Actions { action, next in
                steps.append("enter \(name)")
                next(action)
                steps.append("leave \(name)")
            }
        }
        let store = Store(initialState: [], reducer: .notes, middleware: stage("a") <> stage("b"))
        store.trigger(Note(""))
        #expect(steps == ["enter a", "enter b", "leave b", "leave a"])
    }

    @Test func `The stages after a replacement are chosen by its new type`() {
        var steps: [String] = []
        let store = makeNotebook {
            Pipeline.on(action: Note.self) { _, _ in steps.append("earlier note") }
            Actions<Shout> { shout, next in next(Note(shout.text.uppercased())) }
            Pipeline.on(action: Shout.self) { _, _ in steps.append("later shout") }
            Pipeline.on(action: Note.self) { _, _ in steps.append("later note") }
        }
        store.trigger(Shout(text: "hi"))
        #expect(steps == ["later note"])
        #expect(store.state == ["HI"])
    }

    @Test func `Middleware may pass on several messages, or none`() {
        let store = makeNotebook {
            Events<Tap> { tap, next in tap.name.split(separator: " ").map { Tap(String($0)) }.forEach(next) }
            Pipeline.notingTaps
            Actions<Note> { note, next in if note.text != "rude" { next(note) } }
        }
        store.dispatch(Tap("one rude word"))
        store.dispatch(Tap(""))
        #expect(store.state == ["one", "word"])
    }

    @Test func `After next returns, the context has the new state`() {
        var seen: [Notes] = []
        let store = makeNotebook {
            Pipeline.after(action: Note.self) { seen.append($1.state) }
            Pipeline.on(action: Note.self) { seen.append($1.state) }
        }
        store.trigger(Note("a"))
        #expect(seen == [[], ["a"]])
    }

    @Test func `The handled type may be concrete, a family or every message`() {
        struct Analytics: EventMiddleware, ActionMiddleware {
            let labels = Journal<String>()

            func handle(
                event: any Tracked & EventProtocol, context: MiddlewareContext<Notes>, next: NextEvent
            ) {
                labels.add("event \(event.label)")
                next(event)
            }

            func handle(
                action: any Tracked & ActionProtocol, context: MiddlewareContext<Notes>, next: NextAction
            ) {
                labels.add("action \(action.label)")
                next(action)
            }
        }
        let analytics = Analytics()
        var all = 0
        let store = makeNotebook {
            analytics
            Pipeline.on(event: (any EventProtocol).self) { _, _ in all += 1 }
            Pipeline.notingTaps
        }
        store.dispatch(Tap())
        store.dispatch(Purchase())
        store.trigger(Purchase())
        #expect(analytics.labels.entries == ["event purchase", "action purchase"])
        #expect(all == 2)
        #expect(store.state == ["tap"])
    }

    @Test func `A handler of a class takes its subclasses`() {
        class Command: ActionProtocol, @unchecked Sendable {}
        final class Quit: Command, @unchecked Sendable {}
        let reducer = Reducer<Notes>.all {
            Reducer { (notes, _: Command) in notes.append("command") }
            Reducer { (notes, _: Quit) in notes.append("quit") }
        }
        let store = Store(initialState: [], reducer: reducer)
        store.trigger([Command(), Quit() as Command])
        #expect(store.state == ["command", "command", "quit"])
    }

    @Test func `A direct line triggers an event that is also an action, and no other`() {
        var events = 0
        let store = Store(
            initialState: [],
            reducer: Reducer<Notes> { (notes, action: Purchase) in notes.append(action.label) },
            middleware: DirectLineMiddleware() <> Events<any EventProtocol> { _, _ in events += 1 })
        store.dispatch(Purchase())
        store.dispatch(Tap())
        #expect(store.state == ["purchase"])
        #expect(events == 2)
    }

    @Test
    func `A main-actor middleware is started and handles messages, even in a plain main-queue callback`()
        async
    {
        @MainActor final class Router: @MainActor EventMiddleware {
            var path: [String] = []

            func start(context: MiddlewareContext<Notes>) { path.append("home") }
            func handle(event: Tap, context: MiddlewareContext<Notes>, next: NextEvent) {
                path.append(event.name)
            }
        }
        let router = Router()
        Store(initialState: [], reducer: .notes, middleware: router).dispatch(Tap("task"))
        await withCheckedContinuation { continuation in
            DispatchQueue.main.async {
                Store(initialState: [], reducer: .notes, middleware: router).dispatch(Tap("callback"))
                continuation.resume()
            }
        }
        #expect(router.path == ["home", "task", "home", "callback"])
    }

    @Test func `A role may come from a subclass or a conditional conformance`() {
        class Base: EventMiddleware {
            func handle(event: Tap, context: MiddlewareContext<Notes>, next: NextEvent) {
                context.trigger(Note(event.name))
            }
        }
        final class Shouting: Base, ActionMiddleware {
            func handle(action: Note, context: MiddlewareContext<Notes>, next: NextAction) {
                next(Note(action.text.uppercased()))
            }
        }
        let stores = [makeNotebook { Shouting() }, makeNotebook { Decorator(base: Base()) }]
        for store in stores { store.dispatch(Tap("hi")) }
        #expect(stores.map(\.state) == [["HI"], ["hi"]])
    }

    @Test func `A middleware can be tried by hand with the context of a store`() {
        struct Greeter: EventMiddleware {
            func handle(event: Tap, context: MiddlewareContext<Notes>, next: NextEvent) {
                context.trigger(Note("hello \(event.name)"))
                next(event)
            }
        }
        let store = makeNotebook()
        var passed: Tap?
        Greeter().handle(event: Tap("Ada"), context: MiddlewareContext(store)) { passed = $0 as? Tap }
        #expect(passed == Tap("Ada"))
        #expect(store.state == ["hello Ada"])
    }
}

private struct Decorator<Base: Middleware>: Middleware {
    let base: Base

    func start(context: MiddlewareContext<Base.State>) { base.start(context: context) }
}

extension Decorator: EventMiddleware where Base: EventMiddleware {
    func handle(event: Base.HandledEvent, context: MiddlewareContext<Base.State>, next: NextEvent) {
        base.handle(event: event, context: context, next: next)
    }
}
