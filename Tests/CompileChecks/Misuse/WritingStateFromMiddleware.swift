import Sluice

struct WritingStateFromMiddleware: EventMiddleware {
    func handle(event: CounterEvent, context: MiddlewareContext<Counter>, next: NextEvent) {
        #if MISUSE
        // Expected: 'state' is a get-only property
        context.state.count += 1
        #else
        context.trigger(CounterAction.increase)
        #endif
    }
}
