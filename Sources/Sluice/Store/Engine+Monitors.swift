/// What the engine tells a ``MonitoringMiddleware``. None of it runs in a store that has none.
extension Engine {
    @inline(never) func monitoring(
        _ message: consuming any Sendable, kind: MessageKind, from sender: Instance, _ handle: () -> Void
    ) {
        let record = record(of: message, kind: kind, cause: current.unsafelyUnwrapped, from: sender)
        sender.tellMonitors { $0.willHandle(record, from: sender) }
        // What a monitor sends is no answer to the message.
        passage = Passage()
        handle()
        let outcome = conclude()
        sender.tellMonitors { $0.didHandle(record, outcome, from: sender) }
    }

    @inline(never) func monitoringReduction(
        of action: any ActionProtocol, from sender: Instance, _ reduce: () -> Void
    ) {
        let record = record(of: action, kind: .action, cause: current.unsafelyUnwrapped, from: sender)
        sender.tellMonitors { $0.willReduce(record, from: sender) }
        reduce()
        sender.tellMonitors { $0.didReduce(record, from: sender) }
    }

    /// For a message that no monitor had asked to hear of.
    @inline(never) func reportUntaken(_ message: any Sendable, kind: MessageKind, from sender: Instance) {
        guard isMonitored else { return }
        let record = record(of: message, kind: kind, cause: current.unsafelyUnwrapped, from: sender)
        sender.tellMonitors { $0.didHandle(record, .untaken, from: sender) }
    }

    @inline(never) func reportDrop(
        of message: consuming any Sendable, kind: MessageKind, label: Label, reason: DropReason
    ) {
        // A monitor that sends into a stopped chain would otherwise hear of its own drops without end.
        guard isMonitored, !exchange(&isReportingDrop, with: true) else { return }
        let record = record(of: message, kind: kind, cause: label.cause, from: label.sender)
        let occasion = Occasion(cause: label.cause, sender: label.sender)
        label.sender.tellMonitors { $0.didDrop(record, reason, occasion) }
        isReportingDrop = false
    }

    @inline(__always)
    private func record(
        of message: consuming any Sendable, kind: MessageKind, cause: Cause, from sender: Instance
    )
        -> MessageRecord
    {
        MessageRecord(
            message: message, kind: kind, cause: cause, address: sender.address, queueDepth: queueDepth)
    }
}

extension Instance {
    /// Calls the monitors of this instance and of those above it.
    @inline(__always) final func tellMonitors(_ tell: (Monitor) -> Void) {
        monitors.walk(tell)
        if depth > 0 { tellMonitorsAbove(tell) }
    }

    @inline(never) private final func tellMonitorsAbove(_ tell: (Monitor) -> Void) {
        parent?.tellMonitors(tell)
    }
}
