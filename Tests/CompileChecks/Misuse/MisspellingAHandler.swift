import Sluice

struct MisspellingAHandler: EventMiddleware {
    #if MISUSE
    // Expected: does not conform to protocol 'EventMiddleware'
    func handle(event: CounterEvent, context: MiddlewareContext<Counter>) {}
    #else
    func handle(event: CounterEvent, context: MiddlewareContext<Counter>, next: NextEvent) {}
    #endif
}
