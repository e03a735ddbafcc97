import Sluice

struct App {
    struct Counter { var count = 0 }

    var counter = Counter()
}

enum CounterEvent: EventProtocol { case didTapPlus, didTapLoad }

enum CounterAction: ActionProtocol { case add(Int) }

let counter = Reducer<App.Counter> { (state, action: CounterAction) in
    switch action {
    case .add(let amount): state.count += amount
    }
}

struct Loading: SideEffectProducer {
    func execute(getState: GetState<App.Counter>) -> ActionStream {
        .run { send in
            let counter = await getState()
            await send(CounterAction.add(counter.count + 40))
        }
    }
}

struct CounterMiddleware: EventMiddleware {
    func handle(event: CounterEvent, context: MiddlewareContext<App.Counter>, next: NextEvent) {
        switch event {
        case .didTapPlus: context.trigger(CounterAction.add(1))
        case .didTapLoad: context.run(producer: Loading())
        }
        next(event)
    }
}

@MainActor final class Router: @MainActor EventMiddleware {
    private(set) var screens: [String] = []

    func start(context: MiddlewareContext<App>) { screens.append("home") }

    func handle(event: any EventProtocol, context: MiddlewareContext<App>, next: NextEvent) {
        screens.append("\(event)")
        next(event)
    }
}

let router = Router()
let store = Store(
    initialState: App(), reducer: counter.lift(\.counter),
    middleware: Pipeline<App> {
        router
        CounterMiddleware().lift(\.counter)
    })
let subscription = store.child(\.counter).subscribe(to: \.count) { print("count", $0) }

store.dispatch(CounterEvent.didTapPlus)
await store.inbox.dispatchAndWait(CounterEvent.didTapLoad)
print("screens", router.screens)
