import Sluice

func dispatchingAnAction(store: Store<Counter>) {
    #if MISUSE
    // Expected: 'CounterAction' does not conform to expected type 'EventProtocol'
    store.dispatch(CounterAction.increase)
    #else
    store.dispatch(CounterEvent.didTapPlus)
    #endif
}
