import Sluice

/// Middleware that writes what a store does, indented by cause, so that one tap reads as one story.
///
/// ```text
/// event Shelf.Event.didTap  #1 · 38µs · Shelf/ShelfView.swift:21
///   effect started  #3 ← #1 · Shelf/ShelfMiddleware.swift:14
///   action Shelf.Action.setWatched  #2 ← #1 · 4µs
///     ~ movies[3].watched
/// ```
///
/// It may stand anywhere in a pipeline, and takes no message. Lifted, it shows the changes to that part of the
/// state; in a scope, it hears only that instance.
///
/// A message is written when its handling ends, so one that crashes the program is not in the log.
///
/// A diff needs the state from before the action, so at the `debug` level a reducer copies each array or dictionary
/// that it changes. An `IdentifiedList` costs only the rows that changed. The level and the ignored types are decided
/// once for each type. A filter is asked about every message, and so costs more.
public struct LoggerMiddleware<State>: MonitoringMiddleware {
    private let level: LogEntry.Level
    private let ignoredTypes: [Any.Type]
    private let filter: ((MessageRecord) -> Bool)?
    private let formatter: LogEntryFormatter
    private let sink: LogSink
    private var progress = LoggerProgress()

    /// Creates a logger.
    ///
    /// A message that is left out is never formatted, and the state is not copied for it. The effects that it
    /// starts are left out too, unless they fail.
    ///
    /// - Parameters:
    ///   - level: The least important level that is written.
    ///   - payloads: Whether values are written, or only names and paths.
    ///   - sink: Where the entries go.
    ///   - ignoredTypes: Concrete types of message to leave out. The store does not even tell the logger of them.
    ///   - filter: Whether to log a message, for choices that its type cannot make.
    public init(
        level: LogEntry.Level = .debug, payloads: Payloads = .hidden, to sink: LogSink = .standardError(),
        ignoring ignoredTypes: [Any.Type] = [], filter: ((MessageRecord) -> Bool)? = nil
    ) {
        self.level = level
        self.ignoredTypes = ignoredTypes
        self.filter = filter
        self.sink = sink
        formatter = LogEntryFormatter(printer: ValuePrinter(payloads: payloads))
    }

    /// A logger with the same settings and sink.
    public func forNewInstance() -> Self {
        var copy = self
        copy.progress = LoggerProgress()
        return copy
    }

    /// Asks to hear of a type of message, unless the level or the ignored types leave it out.
    public func interest(in messageType: Any.Type) -> MonitorInterest {
        level <= .info && !ignores(messageType) ? .reducing : .none
    }

    /// Decides whether to log the message, and starts to time it.
    public func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        guard level <= .info else { return }
        if allows(message) {
            progress.open = OpenMessage(start: context.clock.now, keepsState: level == .debug)
        } else {
            progress.lastRefused = message.cause.id
        }
    }

    /// Keeps the state from before the action, if a diff will be written.
    public func willReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        progress.open?.willReduce(action, state: context.state)
    }

    /// Keeps the state from after the action, if a diff will be written.
    public func didReduce(_ action: MessageRecord, context: MiddlewareContext<State>) {
        progress.open?.didReduce(state: context.state)
    }

    /// Writes the message, and then what happened while it was handled.
    public func didHandle(
        _ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>
    ) {
        guard let open = progress.open.take() else {
            guard level == .warning, outcome == .untaken, allows(message) else { return }
            return write(formatter.entry(for: message, outcome), context)
        }
        let duration = open.start.duration(to: context.clock.now)
        var entry = formatter.entry(for: message, outcome)
        entry.date = open.date
        entry.duration = duration
        entry.replacements = open.replacements(of: message).filter(allows).map {
            formatter.describe($0.message)
        }
        entry.diff = open.states.map { formatter.printer.diff(from: $0.old, to: $0.new) }
        for entry in [entry] + open.heldBack { write(entry, context) }
    }

    /// Writes the message with the reason.
    public func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {
        let importance: LogEntry.Level = reason == .loopStopped ? .warning : .debug
        guard level <= importance, allows(message) else { return }
        write(formatter.entry(for: message, level: importance, outcome: "dropped: \(reason)"), context)
    }

    /// Writes that the effect started.
    public func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        guard level == .debug else { return }
        if let cause = effect.cause, cause.id == progress.lastRefused || ignores(cause.messageType) { return }
        progress.effectStarts[effect.id] = context.clock.now
        write(formatter.entry(for: effect, nil), context)
    }

    /// Writes how the effect ended, and how long it ran.
    public func effectDidEnd(
        _ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>
    ) {
        let start = progress.effectStarts.removeValue(forKey: effect.id)
        guard start != nil || outcome.error != nil else { return }
        var entry = formatter.entry(for: effect, outcome)
        entry.duration = start?.duration(to: context.clock.now)
        // An effect that ends as it starts needs only one line.
        if let open = progress.open, open.heldBack.last?.id == effect.id { open.heldBack.removeLast() }
        write(entry, context)
    }

    private func ignores(_ type: Any.Type) -> Bool { ignoredTypes.contains { $0 == type } }

    private func allows(_ message: MessageRecord) -> Bool {
        (ignoredTypes.isEmpty || !ignores(type(of: message.message))) && filter?(message) ?? true
    }

    private func write(_ entry: LogEntry, _ context: MiddlewareContext<State>) {
        if let open = progress.open { return open.heldBack.append(entry) }
        do {
            try sink.write(entry)
            progress.isSinkFailing = false
        } catch {
            if exchange(&progress.isSinkFailing, with: true) { return }
            let reason =
                (error as? LogFile.Failure)?.description ?? "Its sink threw \(MessageName(of: error))."
            context.reportIssue("The logger is losing entries. \(reason)")
        }
    }
}

/// What one instance's logger remembers from one call to the next.
private final class LoggerProgress {
    /// The message being handled, if it is to be logged.
    @exclusivity(unchecked) var open: OpenMessage?
    @exclusivity(unchecked) var lastRefused: Cause.ID?
    var effectStarts: [Cause.ID: StoreClock.Instant] = [:]
    var isSinkFailing = false
}
