extension Vantage {
    /// Calls `observer` now and after each action; with `onlyIfTouched`, after those that can have changed this state.
    func subscribe(onlyIfTouched: Bool = false, _ observer: @escaping (State) -> Void) -> StateSubscription {
        let engine = instance.engine
        guard instance.isReachable() else {
            observer(state)
            return StateSubscription()
        }
        engine.checkRead()
        let notify = lending(to: observer)
        let subscriber = instance.subscribe(to: onlyIfTouched ? footprint : nil, notify)
        // Inside a round, what the observer sends waits until it returns.
        engine.round(notify)
        return StateSubscription { [mailbox = engine.mailbox] in
            subscriber.cancel()
            mailbox.performSoon(ActorBound(subscriber.unsubscribe))
        }
    }

    func subscribe<Value: Equatable>(
        to keyPath: KeyPath<State, Value>, _ observer: @escaping (Value) -> Void
    ) -> StateSubscription {
        var last: Value?
        return part(keyPath).subscribe(onlyIfTouched: true) { value in
            if let last, last == value { return }
            last = value
            observer(value)
        }
    }
}
