import Sluice

func triggeringThroughAChild(store: Store<Counter>) {
    let child = store.child(\.count)
    #if MISUSE
    // Expected: has no dynamic member 'trigger'
    child.trigger(CounterAction.increase)
    #else
    child.dispatch(CounterEvent.didTapPlus)
    #endif
}
