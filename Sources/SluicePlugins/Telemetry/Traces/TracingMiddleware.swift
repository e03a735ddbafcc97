import Sluice

/// Makes a trace of each event from outside the store, with a span for every message and effect that follows.
///
/// ```swift
/// TracingMiddleware<App>(sampling: 0.1) { span in print(span.name, span.duration) }
/// ```
///
/// It sees every message wherever it stands in the pipeline, and gives effects their ``Traceparent/current``.
public struct TracingMiddleware<State>: MonitoringMiddleware {
    private let ids: TraceIDs
    private let printer: ValuePrinter
    private let sink: (TraceSpan) -> Void
    private let open = OpenSpans()

    /// Creates middleware that hands each finished span to `sink`, on the store's actor.
    ///
    /// - Parameters:
    ///   - sampling: The share of traces to record, from 0 to 1. A trace is recorded whole or not at all.
    ///   - payloads: Whether spans carry the values in messages and errors, and the ids of instances.
    ///   - sink: Takes the spans. The store waits for it, so it should only queue them.
    public init(sampling: Double = 1, payloads: Payloads = .hidden, to sink: @escaping (TraceSpan) -> Void) {
        ids = TraceIDs(sampling: sampling)
        printer = ValuePrinter(payloads: payloads)
        self.sink = sink
    }

    /// Gives each store ids of its own.
    public func forNewInstance() -> Self {
        Self(sampling: ids.sampling, payloads: printer.payloads, to: sink)
    }

    /// Reports a share that is not from 0 to 1.
    public func start(context: MiddlewareContext<State>) {
        guard !(0...1).contains(ids.sampling) else { return }
        context.reportIssue(
            "TracingMiddleware's sampling is \(ids.sampling). It must be from 0 to 1, such as 0.1.")
    }

    /// Asks to hear of every message, unless no trace is recorded.
    public func interest(in messageType: Any.Type) -> MonitorInterest {
        ids.sampling > 0 ? .handling : .none
    }

    /// Opens the message's span.
    public func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        open.message = span(for: message, on: context.clock).map { (message.cause.id, $0) }
    }

    /// Finishes the message's span.
    public func didHandle(
        _ message: MessageRecord, outcome: MessageOutcome, context: MiddlewareContext<State>
    ) {
        guard let span = open.message.take()?.span else { return }
        finish(span, outcome: outcome.name, on: context.clock)
    }

    /// Records a span that says why the message was dropped.
    public func didDrop(_ message: MessageRecord, reason: DropReason, context: MiddlewareContext<State>) {
        guard var span = span(for: message, on: context.clock) else { return }
        span.attributes["sluice.drop_reason"] = .string(reason.description)
        if reason == .loopStopped { span.error = "A runaway chain of messages was stopped" }
        finish(span, outcome: "dropped", on: context.clock)
    }

    /// Opens the effect's span.
    public func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        let place = ids.context(of: effect)
        guard place.isSampled else { return }
        open.effects[effect.id] = TraceSpan(
            name: effect.cause.map { "effect \(name(ofMessageWith: $0))" } ?? "effect",
            context: place,
            parent: effect.cause.map { ids.context(of: $0.id, root: $0.root) },
            start: now(on: context.clock),
            duration: .zero,
            attributes: attributes(kind: "effect", address: effect.address, site: effect.site))
    }

    /// Finishes the effect's span.
    public func effectDidEnd(
        _ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>
    ) {
        guard var span = open.effects.removeValue(forKey: effect.id) else { return }
        if let error = outcome.error {
            let name = MessageName(of: error).description
            span.attributes["error.type"] = .string(name)
            span.error = printer.payloads == .shown ? printer.describe(error) : name
        }
        finish(span, outcome: outcome.name, on: context.clock)
    }

    /// Gives the effect's body its ``Traceparent/current``.
    public func startTask(for effect: EffectRecord, start: () -> Void) {
        Traceparent.$ofRunningEffect.withValue(ids.context(of: effect), operation: start)
    }

    // MARK: Making spans

    private typealias Attributes = [String: TraceSpan.Value]

    /// Nil if its trace is not sampled, so that the message is never named or timed.
    private func span(for record: MessageRecord, on clock: StoreClock) -> TraceSpan? {
        let cause = record.cause
        let context = ids.context(of: cause.id, root: cause.root)
        guard context.isSampled else { return nil }
        // A root has no parent even if an effect sent it: that effect's span is in another trace.
        let parent = cause.parent.map { ids.context(of: cause.effect ?? $0, root: cause.root) }
        var attributes = attributes(
            kind: record.kind == .event ? "event" : "action", address: record.address,
            site: parent == nil ? cause.site : nil)
        if printer.payloads == .shown {
            attributes["sluice.payload"] = .string(printer.describe(record.message))
        }
        return TraceSpan(
            name: MessageName(of: record.message).description, context: context, parent: parent,
            start: now(on: clock), duration: .zero, attributes: attributes)
    }

    private func finish(_ span: TraceSpan, outcome: String, on clock: StoreClock) {
        var span = span
        span.duration = now(on: clock) - span.start
        span.attributes["sluice.outcome"] = .string(outcome)
        sink(span)
    }

    private func attributes(kind: String, address: InstanceAddress, site: CallSite?) -> Attributes {
        var attributes: Attributes = ["sluice.kind": .string(kind)]
        attributes["sluice.instance"] = printer.instance(at: address).map { .string($0) }
        if let site {
            attributes["code.file.path"] = .string(site.fileID)
            attributes["code.line.number"] = .integer(site.line)
        }
        return attributes
    }

    /// The case is known only while the message is being handled.
    private func name(ofMessageWith cause: Cause) -> String {
        if let message = open.message, message.id == cause.id { return message.span.name }
        return MessageName(type: cause.messageType).description
    }

    private func now(on clock: StoreClock) -> Duration {
        let elapsed = clock.now.offset
        let origin = open.origin ?? .since1970 - elapsed
        open.origin = origin
        return origin + elapsed
    }
}

/// The spans of one store that have begun and not ended.
private final class OpenSpans {
    var message: (id: Cause.ID, span: TraceSpan)?
    var effects: [Cause.ID: TraceSpan] = [:]
    /// The time of day at which the store's clock read zero.
    var origin: Duration?
}
