import Sluice

func capturingTheContext(context: MiddlewareContext<Counter>) {
    #if MISUSE
    // Expected: capture of 'context' with non-Sendable type 'MiddlewareContext<Counter>'
    context.run(.run { _ in print(context.state) })
    #else
    let state = context.state
    context.run(.run { _ in print(state) })
    #endif
}
