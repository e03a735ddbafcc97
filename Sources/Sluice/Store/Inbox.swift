/// The way into a store from any thread: for delegates, callbacks and other actors.
///
/// Sending returns at once. The inbox is unbounded, loses nothing while the store lives, and keeps each sender's order
/// across events and actions. It does not keep the store alive, and does nothing once the store is gone.
public struct Inbox: EventHandler, ActionHandler, Sendable {
    private let mailbox: Mailbox
    private let recipient: ActorBound<any Recipient>

    init(mailbox: Mailbox, recipient: any Recipient) {
        self.mailbox = mailbox
        self.recipient = ActorBound(recipient)
    }

    init(of instance: Instance, cause: Cause?) {
        self.init(
            mailbox: instance.engine.mailbox, recipient: InstanceRecipient(instance: instance, cause: cause))
    }

    /// Posts an event.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) {
        mailbox.post(.event(event), to: recipient, from: site)
    }

    /// Posts an action.
    public func trigger(_ action: any ActionProtocol, from site: CallSite) {
        mailbox.post(.action(action), to: recipient, from: site)
    }

    /// Posts an event, and returns when the store has handled it and every effect that it caused has ended.
    public nonisolated(nonsending) func dispatchAndWait(_ event: any EventProtocol, from site: CallSite) async
    {
        await post(event, from: site).wait()
    }

    private func post(_ event: any EventProtocol, from site: CallSite) -> Latch {
        let latch = Latch()
        var ifUnread: Unread? = Unread(latch)
        mailbox.post(
            ActorBound { [recipient] in
                ifUnread.take()?.latch = nil
                recipient.value.receive(event, from: site, opening: latch)
            })
        return latch
    }
}

/// Opens a latch if the letter that holds it is thrown away, so that nobody waits on a store that is gone.
private final class Unread {
    var latch: Latch?

    init(_ latch: Latch) { self.latch = latch }

    deinit { latch?.open() }
}

private final class InstanceRecipient: Recipient {
    let instance: Instance
    let cause: Cause?

    init(instance: Instance, cause: Cause?) {
        self.instance = instance
        self.cause = cause
    }

    func receive(_ message: Message, from site: CallSite) {
        guard instance.engine.isOpen, instance.isAlive else { return }
        instance.engine.send(message, from: instance, parent: cause, site: site)
    }

    func receive(_ event: any EventProtocol, from site: CallSite, opening latch: Latch) {
        guard instance.engine.isOpen, instance.isAlive else { return latch.open() }
        instance.engine.send(event, from: instance, site: site, opening: latch)
    }
}
