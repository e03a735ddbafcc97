import Sluice

func triggeringThroughTheProtocol(store: any StoreProtocol<Counter>) {
    #if MISUSE
    // Expected: has no member 'trigger'
    store.trigger(CounterAction.increase)
    #else
    store.dispatch(CounterEvent.didTapPlus)
    #endif
}
