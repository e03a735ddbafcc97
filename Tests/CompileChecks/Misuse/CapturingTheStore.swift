import Sluice

@MainActor func capturingTheStore(store: Store<Counter>) {
    #if MISUSE
    // Expected: capture of 'store' with non-Sendable type 'Store<Counter>'
    store.run(.run { _ in store.trigger(CounterAction.increase) })
    #else
    store.run(.run { send in await send(CounterAction.increase) })
    #endif
}
