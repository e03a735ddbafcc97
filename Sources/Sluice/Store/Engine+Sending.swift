/// The way in: every message gets its cause here, and is handled at once or queued.
extension Engine {
    /// Handles an action now if the store is idle, and queues it otherwise. The caller has checked the actor.
    @inline(__always)
    func send(
        _ action: any ActionProtocol, from sender: Instance, parent: Cause?, site: CallSite, job: Job? = nil
    ) {
        let cause = Cause(
            id: nextID(), type: type(of: action), isEvent: false, parent: parent, effect: job?.run.id ?? 0,
            site: site)
        if isBusy {
            guard let link = link() else { return drop(action, .action, Label(cause, sender, job, .first)) }
            actions.push(action, Label(cause, sender, job, link))
        } else {
            begin(cause, job: job)
            handle(action, type: cause.messageType, from: sender)
            finishRound()
        }
    }

    /// Handles an event now if the store is idle, and queues it otherwise. The caller has checked the actor.
    func send(
        _ event: any EventProtocol, from sender: Instance, parent: Cause?, site: CallSite, job: Job? = nil
    ) {
        let cause = Cause(
            id: nextID(), type: type(of: event), isEvent: true, parent: parent, effect: job?.run.id ?? 0,
            site: site)
        if isBusy {
            guard let link = link() else { return drop(event, .event, Label(cause, sender, job, .first)) }
            events.push(event, Label(cause, sender, job, link))
        } else {
            begin(cause, job: job)
            handle(event, type: cause.messageType, from: sender)
            finishRound()
        }
    }

    func send(_ message: Message, from sender: Instance, parent: Cause?, site: CallSite, job: Job? = nil) {
        switch message {
        case .event(let event): send(event, from: sender, parent: parent, site: site, job: job)
        case .action(let action): send(action, from: sender, parent: parent, site: site, job: job)
        }
    }

    /// Sends an event that begins a chain, and opens `latch` when the effects of that chain have all ended.
    func send(_ event: any EventProtocol, from sender: Instance, site: CallSite, opening latch: Latch) {
        round {
            send(event, from: sender, parent: nil, site: site)
            waiters.add(latch, forChain: lastID, in: self)
        }
    }

    @inline(__always) private func begin(_ cause: Cause, job: Job?) {
        busyThread = Platform.currentThread
        current = cause
        loopGuard.enter(.first)
        if let job { keepEvent(of: job) }
    }

    /// The place in its chain of a message that must wait, or nil if that chain has run away.
    @inline(__always) private func link() -> LoopGuard.Link? {
        hasLeftovers = true
        passage.isAnswered = true
        guard let senderType = current?.messageType else { return .first }
        return loopGuard.extend(from: senderType)
    }

    @inline(never) private func drop(_ message: any Sendable, _ kind: MessageKind, _ label: Label) {
        if let stop = loopGuard.takeUnreportedStop() {
            // What `onIssue` sends begins a chain of its own; but only once a round, in case that runs away too.
            let handled = current
            if !exchange(&hasReportedRunaway, with: true) { current = nil }
            issues.report(.runawayChain(stop, cause: label.cause))
            current = handled
        }
        reportDrop(of: message, kind: kind, label: label, reason: .loopStopped)
    }
}
