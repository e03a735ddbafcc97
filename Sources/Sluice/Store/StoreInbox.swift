/// The way into a store from any thread: for delegates, callbacks and other actors.
///
/// Sending returns at once. The inbox is unbounded, loses nothing while the store lives, and keeps each sender's order
/// across events and actions. It does not keep the store alive, and does nothing once the store is gone.
public struct StoreInbox: EventHandler, ActionHandler, Sendable {
    private let mailbox: Mailbox
    private let recipient: ActorBound<any Recipient>
    /// Whom its letters name: nobody, if they are for the store itself.
    private let addressee: ActorBound<(any Recipient)?>

    init(mailbox: Mailbox, recipient: any Recipient, isStore: Bool = false) {
        self.mailbox = mailbox
        self.recipient = ActorBound(recipient)
        addressee = ActorBound(isStore ? nil : recipient)
    }

    init(of instance: Instance, cause: Cause?) {
        self.init(
            mailbox: instance.engine.mailbox, recipient: InstanceRecipient(instance: instance, cause: cause),
            isStore: instance.depth == 0 && cause == nil)
    }

    /// Posts an event.
    public func dispatch(_ event: any EventProtocol, from site: CallSite) {
        mailbox.post(event: event, to: addressee, from: site)
    }

    /// Posts an action.
    public func trigger(_ action: any ActionProtocol, from site: CallSite) {
        mailbox.post(action: action, to: addressee, from: site)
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
                recipient.value.receive(event: event, from: site, opening: latch)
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

final class InstanceRecipient: Recipient {
    let instance: Instance
    let cause: Cause?

    init(instance: Instance, cause: Cause?) {
        self.instance = instance
        self.cause = cause
    }

    private var isListening: Bool { instance.engine.isOpen && instance.isAlive }

    func receive(event: any EventProtocol, from site: CallSite) {
        if isListening { instance.engine.send(event, from: instance, parent: cause, site: site) }
    }

    func receive(action: any ActionProtocol, from site: CallSite) {
        if isListening { instance.engine.send(action, from: instance, parent: cause, site: site) }
    }

    func receive(event: any EventProtocol, from site: CallSite, opening latch: Latch) {
        guard isListening else { return latch.open() }
        instance.engine.send(event, from: instance, site: site, opening: latch)
    }
}
