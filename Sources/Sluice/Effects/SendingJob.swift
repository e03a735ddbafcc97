import Synchronization

/// A job that runs the user's code, and is what that code's ``Send`` speaks to.
class SendingJob: Job, Recipient {
    /// A body that sends in a tight loop never leaves the actor, so it is made to after this many messages.
    private static let sendsBetweenYields = 1_024

    /// Its calls of `joining` that are still waiting.
    final var joiners = Roster<Joiner>()
    private var sends = 0
    private let madeInbox = Atomic(false)

    final var isWanted: Bool { !isOver && engine.isOpen }

    final func finish(throwing error: (any Error)?) {
        let isCancelled = !engine.isOpen || error is CancellationError
        engine.round { end(isCancelled ? .cancelled : error.map(EffectOutcome.failed) ?? .finished) }
    }

    override func stop() {
        for joiner in joiners.all { joiner.leave() }
    }

    final var hasInbox: Bool { madeInbox.load(ordering: .acquiring) }

    /// Safe from any thread.
    final func makeInbox() -> StoreInbox {
        madeInbox.store(true, ordering: .releasing)
        return StoreInbox(mailbox: engine.mailbox, recipient: self)
    }

    final func isDueToYield() -> Bool {
        sends &+= 1
        return sends.isMultiple(of: Self.sendsBetweenYields)
    }

    final func send(_ message: EffectMessage) {
        guard isWanted else { return }
        if parent == nil { return run.send(message, from: self) }
        // A job above may act on the message, and must not find the store handling it meanwhile.
        engine.round { forward(message, from: self) }
    }

    /// A message from an effect has the site of its run, wherever in the body it was sent.
    final func receive(_ message: Message, from _: CallSite) {
        switch message {
        case .event(let event): send(.event(event))
        case .action(let action): send(.action(action))
        }
    }

    final var sender: (instance: Instance, reach: Reach)? { isWanted ? (run.instance, run.reach) : nil }
}
