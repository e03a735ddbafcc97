import Sluice

final class KeepingNext: EventMiddleware {
    var later: NextEvent?

    func handle(event: CounterEvent, context: MiddlewareContext<Counter>, next: NextEvent) {
        #if MISUSE
        // Expected: assigning non-escaping parameter 'next'
        later = next
        #else
        later = { context.dispatch($0) }
        #endif
    }
}
