import Foundation
import Sluice
import SluicePlugins

/// Stands in for everything outside a store during one run of a recording, and does what that did then.
///
/// Unchecked because the test's thread runs every job of a run, one at a time.
final class RecordedWorld<State>: MonitoringMiddleware, WorkReplacing, @unchecked Sendable {
    /// What a body that is running in place of the app's has left to do.
    private enum Progress {
        /// It has more to send, or has yet to end.
        case playing
        /// It is a socket or the like, between messages.
        case listening
        /// The recording does not have the answer that it owes.
        case unanswered
        /// It comes from code that the recording never ran.
        case new
    }

    private struct Running {
        let effect: EffectRecord
        let origin: Int
        var counterpart: RecordedEffect?
        var works: [Int: Progress] = [:]
    }

    let session: RecordedSession
    /// Why the recording cannot be run.
    private(set) var problem: (any Error)?
    private(set) var sentInputs: Set<Int> = []
    /// The types of the errors that could not be made again.
    private var standInErrors: Set<String> = []
    weak var store: Store<State>?

    private let clock: TestClock
    private let plan: Plan
    /// The steps that this run keeps, unless it keeps them all.
    private let keptInputs: Set<Int>?
    private var counterparts: Counterparts
    private var origins = Origins()
    private var running: [Cause.ID: Running] = [:]
    private var draws: [Int: [(note: OutsideNote, messageType: String?)]]
    private var handledType: Any.Type = Never.self

    init(_ session: RecordedSession, plan: Plan, clock: TestClock) {
        self.session = session
        self.plan = plan
        self.clock = clock
        counterparts = Counterparts(in: session)
        draws = session.draws
        keptInputs = plan.steps.map {
            Set($0.filter(session.steps.indices.contains).map { session.steps[$0].input.number })
        }
    }

    // MARK: How far it has got

    /// Whether every effect that is running is one that never needs to end.
    var isAtRest: Bool {
        running.values.allSatisfy { run in
            if !run.works.isEmpty { return run.works.values.allSatisfy { $0 == .listening || $0 == .new } }
            return run.effect.cause == nil || run.effect.stream.id?.base is any Housekeeping
        }
    }

    /// The running effects that will never answer, because the recording does not say how.
    private var silentEffects: [EffectRecord] {
        let silent = running.values.filter { $0.works.values.contains { $0 == .unanswered || $0 == .new } }
        return silent.map(\.effect).sorted { $0.id < $1.id }
    }

    /// The inputs from outside that led to effects whose answers the recording lacks.
    var inputsLeftWaiting: Set<Int> {
        let waiting = running.values.filter { $0.works.values.contains(.unanswered) }
        return Set(
            waiting.flatMap {
                sequence(first: $0.origin) { [session] in session.earlierInputs[$0] }.suffix(1)
            })
    }

    /// How much of the recording has been used, and what it could not answer.
    var usage: [String] {
        let events = session.steps.filter { !$0.isFromStream && $0.input.entry.kind == .event }.map(
            \.input.number)
        let replies = session.earlierInputs.keys
        let text = """
            The first run of \(session.file.lastPathComponent) sent \
            \(events.count(where: sentInputs.contains)) of \(Text.count(events.count, "event")), and \
            \(replies.count(where: sentInputs.contains)) of \(Text.count(replies.count, "message")) from effects.
            """
        return [text] + gaps
    }

    var gaps: [String] {
        Text.section(
            "These effects have no answer in the recording, so they never gave one:",
            Text.abridged(silentEffects.map(\.text), to: 8))
            + Text.section(
                "These errors were thrown as stand-ins. Make them Codable, and add private ones to types:",
                standInErrors.sorted().map(\.escapingControls))
    }

    // MARK: Messages from outside

    /// Sends an input as its instance. A view cannot send as one that is not there, so then it is passed over.
    func send(_ input: RecordedInput, to store: Store<State>) {
        orNoteProblem {
            // With earlier steps left out, a row or a screen that counts up gets a lower id.
            let address = try session.address(of: input)
            guard let sender = MiddlewareContext(store).sender(at: address, orNewest: plan.steps != nil)
            else {
                let reason =
                    "\(input.entry.name) came from \(quoted(address.description)), which the feature has no scope for"
                throw RecordingError(reason, in: session.file, line: input.line)
            }
            guard sender.isAlive else { return }
            let message = try session.message(of: input) { store.namedTypes }
            origins.current = input.number
            sentInputs.insert(input.number)
            if input.entry.kind == .event, let event = message as? any EventProtocol {
                sender.context.dispatch(event)
            } else if let action = message as? any ActionProtocol {
                input.entry.isBroadcast ? sender.context.broadcast(action) : sender.context.trigger(action)
            }
        }
    }

    // MARK: Following the store

    func interest(in messageType: Any.Type) -> MonitorInterest { .handling }

    func willHandle(_ message: MessageRecord, context: MiddlewareContext<State>) {
        handledType = message.cause.messageType
        origins.addMessage(message.cause.id, after: message.cause.effect ?? message.cause.parent)
    }

    func effectDidStart(_ effect: EffectRecord, context: MiddlewareContext<State>) {
        origins.addEffect(effect.id, after: effect.cause?.id)
        running[effect.id] = Running(effect: effect, origin: origins[effect.id])
    }

    func effectDidEnd(_ effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>) {
        guard let run = running.removeValue(forKey: effect.id), let counterpart = run.counterpart else {
            return
        }
        let hasAnswered = origins[effect.id] != run.origin
        if counterpart.isRequest, case .cancelled = outcome, !hasAnswered {
            counterparts.giveBack(counterpart)
        }
    }

    func workDidEnd(
        _ number: Int, of effect: EffectRecord, outcome: EffectOutcome, context: MiddlewareContext<State>
    ) {
        running[effect.id]?.works[number] = nil
    }

    func wrap<Value>(dependency: Value) -> Value {
        filteringDraws(of: dependency) { [weak self] kind, value in self?.draw(kind) ?? value }
    }

    /// What was drawn next in answer to the same input. A date that was not drawn then follows from the start.
    private func draw(_ kind: OutsideNote.Kind) -> String? {
        let left = draws[origins.current] ?? []
        let name = MessageName(type: handledType).typeName
        // A fix may draw less for one message, which must not change what the next one draws.
        let own = left.firstIndex { $0.note.kind == kind && $0.messageType?.hasSuffix(name) == true }
        if let index = own ?? left.firstIndex(where: { $0.note.kind == kind }) {
            return draws[origins.current]?.remove(at: index).note.value?.string
        }
        return kind == .date ? "\(session.startDate + clock.now.offset / .seconds(1))" : nil
    }

    // MARK: Bodies

    func replacement(forWork number: Int, of effect: EffectRecord) -> ActionStream.Body? {
        guard !effect.isTimer, var run = running[effect.id] else { return nil }
        if number == 1 {
            run.counterpart = counterparts.take(for: effect, origin: run.origin, at: clock.now.offset)
        }
        var work = run.counterpart?.works[number]
        if work != nil { session.matchedSites.insert(effect.site) }
        let isKnown = session.matchedSites.contains(effect.site) || effect.stream.id?.base is any RequestID
        let isStream = work.flatMap { run.counterpart?.isStream($0) } == true
        let needsNoAnswer = isStream || effect.stream.id?.base is any Housekeeping
        let afterwards: Progress = needsNoAnswer ? .listening : isKnown ? .unanswered : .new
        run.works[number] = work == nil || isStream ? afterwards : .playing
        running[effect.id] = run
        // Work that starts later than it did, behind a new debounce or queue, takes as long as it did.
        let lateness = max(clock.now.offset - (work?.start ?? .zero), .zero)
        if isStream, let keptInputs { work?.inputs.removeAll { !keptInputs.contains($0.number) } }
        let kept = work
        return { send in
            if let kept, try await self.play(kept, as: effect, lateBy: lateness, send) { return }
            self.running[effect.id]?.works[number] = afterwards
            for await _ in AsyncStream<Never>(Never.self, { _ in }) {}
            throw CancellationError()
        }
    }

    /// Returns false if the work did not end by itself in the recording.
    private nonisolated(nonsending) func play(
        _ work: RecordedEffect.Work, as effect: EffectRecord, lateBy lateness: Duration, _ send: Send
    ) async throws -> Bool {
        let isWrite = (effect.stream.id?.base as? any RequestID)?.isWrite == true
        let plan = isWrite ? Plan(seed: 0) : plan
        for input in work.inputs {
            try await sleep(until: input.time + lateness + plan.delay(ofInput: input.number))
            let message = orNoteProblem { try session.message(of: input) { store?.namedTypes ?? [] } }
            origins[effect.id] = input.number
            sentInputs.insert(input.number)
            if input.entry.kind == .event, let event = message as? any EventProtocol {
                await send.dispatch(event)
            } else if let action = message as? any ActionProtocol {
                input.entry.isBroadcast ? await send.broadcast(action) : await send(action)
            }
        }
        guard let end = work.end, work.isComplete else { return false }
        let delay =
            work.inputs.isEmpty ? plan.delay(ofInput: Int(truncatingIfNeeded: end.time.inNanoseconds)) : .zero
        try await sleep(until: end.time + lateness + delay)
        guard let json = end.error, let error = orNoteProblem({ try session.error(from: json) }) else {
            return true
        }
        if error is RecordedFailure {
            standInErrors.insert(json["error"]?["type"]?.string ?? "an unknown type")
        }
        throw error
    }

    private nonisolated(nonsending) func sleep(until time: Duration) async throws {
        try Task.checkCancellation()
        if time > clock.now.offset { try await clock.sleep(until: TestClock.Instant(offset: time)) }
    }

    @discardableResult
    private func orNoteProblem<Value>(_ work: () throws -> Value) -> Value? {
        do { return try work() } catch {
            problem = problem ?? error
            return nil
        }
    }
}
