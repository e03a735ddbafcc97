/// How the body of an effect reaches its store. It is safe to use from any task.
///
/// Once the body has returned or its run has been cancelled, it does nothing.
public struct Send: Sendable {
    let job: ActorBound<BodyJob>
    let actor: any Actor

    /// Triggers an action, and returns when it has been reduced.
    public nonisolated(nonsending) func callAsFunction(_ action: any ActionProtocol) async {
        await deliver(.action(action), on: actor)
    }

    /// Dispatches an event, and returns when it has been handled.
    public nonisolated(nonsending) func dispatch(_ event: any EventProtocol) async {
        await deliver(.event(event), on: actor)
    }

    /// The store's clock. Wait on it, rather than with `Task.sleep`, and a test can replace time.
    public var clock: StoreClock { job.value.run.instance.engine.clock }

    /// For callbacks, which cannot await: it sends synchronously, and ends with the run.
    public var inbox: Inbox { job.value.makeInbox() }

    nonisolated(nonsending) func callAsFunction(all actions: [any ActionProtocol]) async {
        await deliver(actions, on: actor)
    }

    private func deliver(_ message: Message, on actor: isolated any Actor) async {
        let job = job.value
        if job.hasInbox { await job.run.instance.engine.mailbox.flush() }
        job.receive(message, from: job.run.site)
        if job.isDueToYield() { await Task.yield() }
    }

    private func deliver(_ actions: [any ActionProtocol], on actor: isolated any Actor) {
        for action in actions { job.value.receive(.action(action), from: job.value.run.site) }
    }
}
