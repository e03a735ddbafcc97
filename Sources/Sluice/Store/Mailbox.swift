/// Whoever a letter is for. It is called on the store's actor, with the store idle.
protocol Recipient: AnyObject {
    func receive(event: any EventProtocol, from site: CallSite)
    func receive(action: any ActionProtocol, from site: CallSite)
    func receive(event: any EventProtocol, from site: CallSite, opening latch: Latch)
}

/// Carries messages and work from any thread to a store's actor, in the order they were posted.
final class Mailbox: Sendable {
    private enum Letter {
        case event(any EventProtocol, ActorBound<(any Recipient)?>, CallSite)
        case action(any ActionProtocol, ActorBound<(any Recipient)?>, CallSite)
        case work(ActorBound<() -> Void>)
    }

    private struct Contents {
        var letters = Letters()
        var isBeingEmptied = false
        var isClosed = false
        /// Gets the letters that name nobody, which spares the senders fighting over one reference count.
        var store: (any Recipient)?
    }

    private final class Letters {
        @exclusivity(unchecked) var queue = Queue<Letter>()
    }

    /// How many letters are handed over before the actor may do something else.
    private static let batchSize = 512

    private let isolation: Isolation
    private let contents = Locked(Contents())

    init(_ isolation: Isolation) { self.isolation = isolation }

    func open(for store: any Recipient) { contents.withLock { $0.store = store } }

    func post(event: any EventProtocol, to recipient: ActorBound<(any Recipient)?>, from site: CallSite) {
        post(letter: .event(event, recipient, site))
    }

    func post(action: any ActionProtocol, to recipient: ActorBound<(any Recipient)?>, from site: CallSite) {
        post(letter: .action(action, recipient, site))
    }

    /// Runs `work` after everything posted before it. If the store ends first, `work` is released without running.
    func post(_ work: ActorBound<() -> Void>) { post(letter: .work(work)) }

    /// Runs `work` at once if the caller is on the actor, and posts it otherwise.
    func performSoon(_ work: ActorBound<() -> Void>) {
        // The actor must outlive the question about its executor.
        guard let actor = isolation.actor else { return }
        withExtendedLifetime(actor) { isolation.isCertainlyCurrent ? work.value() : post(work) }
    }

    /// Returns when everything posted so far has been handed over, or thrown away.
    nonisolated(nonsending) func flush() async {
        await withUnsafeContinuation { (continuation: UnsafeContinuation<Void, Never>) in
            let resumer = OnRelease { continuation.resume() }
            post(ActorBound { withExtendedLifetime(resumer) {} })
        }
    }

    func close() {
        withExtendedLifetime(contents.withLock { exchange(&$0, with: Contents(isClosed: true)) }) {}
    }

    /// The letter is made in its slot, so that the lock is held for one copy rather than three.
    @inline(__always) private func post(letter: @autoclosure () -> Letter) {
        let needsEmptying = contents.withBusyLock { contents in
            if contents.isClosed { return false }
            contents.letters.queue.push(letter())
            return !exchange(&contents.isBeingEmptied, with: true)
        }
        if needsEmptying { isolation.schedule { [self] in await empty(on: $0) } }
    }

    /// Two queues take turns: senders fill one while the other is handed over.
    private func empty(on actor: isolated any Actor) async {
        var letters = Letters()
        while let store = swap(&letters) {
            while !letters.queue.isEmpty {
                hand(over: letters, for: store)
                await isolation.yield()
            }
        }
    }

    /// Exchanges an empty queue for the waiting letters, or returns nil if there are none.
    private func swap(_ letters: inout Letters) -> (any Recipient)? {
        contents.withLock { contents in
            Swift.swap(&letters, &contents.letters)
            contents.isBeingEmptied = !letters.queue.isEmpty
            if !contents.isBeingEmptied { contents.letters.queue = Queue() }
            return contents.isBeingEmptied ? contents.store : nil
        }
    }

    private func hand(over letters: Letters, for store: any Recipient) {
        for _ in 0..<min(letters.queue.count, Self.batchSize) {
            switch letters.queue.removeFirst() {
            case .event(let event, let recipient, let site):
                (recipient.value ?? store).receive(event: event, from: site)
            case .action(let action, let recipient, let site):
                if let recipient = recipient.value {
                    recipient.receive(action: action, from: site)
                } else {
                    store.receive(action: action, from: site)
                }
            case .work(let work): work.value()
            }
        }
    }
}
