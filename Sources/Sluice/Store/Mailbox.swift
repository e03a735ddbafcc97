/// Whoever a letter is for. It is called on the store's actor, with the store idle.
protocol Recipient: AnyObject {
    func receive(_ message: Message, from site: CallSite)
    func receive(_ event: any EventProtocol, from site: CallSite, opening latch: Latch)
}

/// Carries messages and work from any thread to a store's actor, in the order they were posted.
final class Mailbox: Sendable {
    private enum Letter {
        case message(Message, ActorBound<any Recipient>, CallSite)
        case work(ActorBound<() -> Void>)
    }

    private struct Contents {
        var letters: [Letter] = []
        var isBeingEmptied = false
        var isClosed = false
    }

    /// How many letters are handed over before the actor may do something else.
    private static let batchSize = 512

    private let isolation: Isolation
    private let contents = Locked(Contents())

    init(_ isolation: Isolation) { self.isolation = isolation }

    func post(_ message: Message, to recipient: ActorBound<any Recipient>, from site: CallSite) {
        post(.message(message, recipient, site))
    }

    /// Runs `work` after everything posted before it. If the store ends first, `work` is released without running.
    func post(_ work: ActorBound<() -> Void>) { post(.work(work)) }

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
        let unread = contents.withLock { contents in
            contents.isClosed = true
            return exchange(&contents.letters, with: [])
        }
        withExtendedLifetime(unread) {}
    }

    @inline(__always) private func post(_ letter: Letter) {
        let needsEmptying = contents.withLock { contents in
            if contents.isClosed { return false }
            contents.letters.append(letter)
            return !exchange(&contents.isBeingEmptied, with: true)
        }
        if needsEmptying { isolation.schedule { [self] in await empty(on: $0) } }
    }

    private func empty(on actor: isolated any Actor) async {
        while let letters = takeAll() {
            for start in stride(from: 0, to: letters.count, by: Self.batchSize) {
                hand(over: letters[start..<min(start + Self.batchSize, letters.count)])
                await isolation.yield()
            }
        }
    }

    private func takeAll() -> [Letter]? {
        contents.withLock { contents in
            contents.isBeingEmptied = !contents.letters.isEmpty
            return contents.isBeingEmptied ? exchange(&contents.letters, with: []) : nil
        }
    }

    private func hand(over letters: ArraySlice<Letter>) {
        for letter in letters {
            switch letter {
            case .message(let message, let recipient, let site): recipient.value.receive(message, from: site)
            case .work(let work): work.value()
            }
        }
    }
}
