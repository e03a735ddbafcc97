import Foundation
import Sluice
import SluicePlugins

/// A recording, read once and arranged for running again.
final class RecordedSession {
    let file: URL
    let header: RecordingHeader
    /// What a run can leave out, in order: the messages from outside, and those of sockets and other streams.
    private(set) var steps: [(input: RecordedInput, isFromStream: Bool)] = []
    /// The effects that answered each input, and those that were requests by their ids.
    private(set) var effects: [Int: [RecordedEffect]] = [:]
    private(set) var requests: [String: [RecordedEffect]] = [:]
    /// What was drawn in answer to each input, with the type of the message that was being handled.
    private(set) var draws: [Int: [(note: OutsideNote, messageType: String?)]] = [:]
    /// For each input that a body sent, the input that its effect answered.
    private(set) var earlierInputs: [Int: Int] = [:]
    private(set) var end = Duration.zero
    /// When the recorded store began, by its own dates, in seconds since 2001.
    private(set) var startDate: Double
    /// The lines of today's code whose effects have had a counterpart in some run.
    var matchedSites: Set<CallSite> = []

    private var effectsByID: [Cause.ID: RecordedEffect] = [:]
    /// The recorded time at which a run begins. For the end of a recording it is that of the first step, or the
    /// timers would tick through all that was left out.
    private var start: UInt64?
    private var origins = Origins()
    private var messages: [Cause.ID: (time: Duration, type: String?)] = [:]
    private let types: [Any.Type]
    private let secretStandIns: [any Sendable]
    private var decoder: RecordingDecoder
    private var decoded: [Int: any Sendable] = [:]

    init(file: URL, types: [Any.Type], secretStandIns: [any Sendable]) throws(RecordingError) {
        var reader = try Recording(contentsOf: file).readerOfPayloads()
        if let error = reader.header.stateError {
            throw reader.failure("the state could not be recorded: \(quoted(error))")
        }
        self.file = file
        self.types = types
        self.secretStandIns = secretStandIns
        header = reader.header
        startDate =
            header.started.flatMap { try? Date($0, strategy: .iso8601) }?.timeIntervalSinceReferenceDate ?? 0
        decoder = RecordingDecoder(types: types, secretStandIns: secretStandIns)

        var notes: [(note: OutsideNote, step: Int)] = []
        var lastMessage = 0
        if header.omitted == 0 { start = 0 }
        while var entry = try reader.next() {
            notes += entry.notes.map { ($0, reader.step) }
            entry.changes = []
            if start == nil && !entry.isRequest {
                start = entry.time
                startDate += Double(entry.time) / 1e9
            }
            let time = time(entry.time, atStep: reader.step)
            end = max(end, time)
            if entry.kind == .end {
                endEffect(entry, at: time)
            } else if entry.kind == .effect {
                addEffect(entry, at: time)
            } else if messages[entry.id] == nil {
                // Actions that middleware passed on for one action share its number.
                messages[entry.id] = (time, entry.type)
                lastMessage = reader.step
                addMessage(RecordedInput(number: reader.step, line: reader.line, time: time, entry: entry))
            }
        }
        // What is cancelled after the last message was ended by the release of the store.
        for (note, step) in notes where note.kind != .cancelled || step <= lastMessage {
            add(note, atStep: step)
        }
        addStreamSteps()
    }

    // MARK: Reading

    /// A few nanoseconds for each step keep the recorded order of steps that have the same time.
    private func time(_ nanoseconds: UInt64, atStep step: Int) -> Duration {
        .nanoseconds(nanoseconds - min(nanoseconds, start ?? .max)) + .nanoseconds(step) * 4
    }

    private func addEffect(_ entry: RecordingEntry, at time: Duration) {
        origins.addEffect(entry.id, after: entry.parent)
        let effect = RecordedEffect(entry, origin: origins[entry.id], time: time)
        effectsByID[entry.id] = effect
        if !header.hasNotes { effect.works[1] = RecordedEffect.Work(start: time) }
        if effect.isRequest {
            requests[entry.text ?? "", default: []].append(effect)
        } else {
            effects[effect.origin, default: []].append(effect)
        }
    }

    /// Without notes, an effect is taken for one body, and an error that it did not catch comes in the next action.
    private func endEffect(_ entry: RecordingEntry, at time: Duration) {
        guard !header.hasNotes, entry.outcome != "cancelled" else { return }
        effectsByID[entry.id]?.works[1]?.end = (.finished, time, nil)
    }

    private func addMessage(_ input: RecordedInput) {
        let entry = input.entry
        let effect = entry.effect.flatMap { effectsByID[$0] }
        let isOutside = header.hasNotes ? entry.role == "outside" : entry.parent == nil && entry.effect == nil
        // A buffer may have let go of the start of the effect that sent it.
        let hasLostEffect = entry.effect != nil && effect == nil && entry.role != "timer"
        if hasLostEffect || isOutside && effect?.isRequest != true {
            steps.append((input, false))
            origins.current = input.number
            return origins.addMessage(entry.id, after: nil)
        }
        if let effect, !header.hasNotes, entry.isSideEffectError {
            effect.works[1]?.end = (.failed, input.time, entry.value ?? [:])
        } else if let effect, entry.role != "timer", let number = header.hasNotes ? entry.work : 1 {
            effect.works[Int(clamping: number), default: .init(start: effect.time)].inputs.append(input)
            earlierInputs[input.number] = effect.origin
            origins[effect.entry.id] = input.number
        }
        origins.addMessage(entry.id, after: entry.effect ?? entry.parent)
    }

    private func add(_ note: OutsideNote, atStep step: Int) {
        if note.kind == .date, let date = note.value?.string.flatMap(Double.init),
            let time = messages[note.id]?.time
        {
            startDate = date - time / .seconds(1)
        }
        guard let number = note.work else {
            return draws[origins[note.id], default: []].append((note, messages[note.id]?.type))
        }
        let time = time(note.time ?? 0, atStep: step) - .nanoseconds(2)
        if note.kind == .started {
            effectsByID[note.id]?.works[Int(clamping: number), default: .init(start: time)].start = time
        } else {
            effectsByID[note.id]?.works[Int(clamping: number)]?.end = (note.kind, time, note.value)
        }
    }

    private func addStreamSteps() {
        let finished = effectsByID.values.filter { $0.works.values.contains { $0.end?.kind == .finished } }
        let finishingSites = Set(finished.map(\.entry.site))
        for effect in effectsByID.values {
            effect.isExpectedToEnd = effect.isRequest || finishingSites.contains(effect.entry.site)
            for work in effect.works.values where effect.isStream(work) {
                steps += work.inputs.filter { $0.entry.role != "outside" }.map { ($0, true) }
            }
        }
        steps.sort { $0.input.number < $1.input.number }
    }

    // MARK: Decoding

    func startingState<State: Decodable>() throws -> State {
        try decoding(atLine: 1) { try decoder.decode(State.self, from: header.state) }
    }

    func address(of input: RecordedInput) throws -> InstanceAddress {
        try decoding(atLine: input.line) { try decoder.address(of: input.entry) }
    }

    func error(from json: JSON) throws -> any Error {
        try decoding(atLine: nil) { try decoder.error(from: json) }
    }

    /// - Parameter liveTypes: Those that today's middleware names, which are known only while it is alive.
    func message(of input: RecordedInput, liveTypes: () -> [Any.Type]) throws -> any Sendable {
        if let message = decoded[input.number] { return message }
        let message: any Sendable = try decoding(atLine: input.line) {
            if let message = try decoder.message(of: input.entry) { return message }
            decoder = RecordingDecoder(types: types + liveTypes(), secretStandIns: secretStandIns)
            if let message = try decoder.message(of: input.entry) { return message }
            throw FormatError(
                "nothing in the feature takes \(input.entry.name) by its type. If it was renamed, replace the name "
                    + "in the file; if it is private and taken through a protocol, add it to `types`")
        }
        decoded[input.number] = message
        return message
    }

    private func decoding<Value>(atLine line: Int?, _ decode: () throws -> Value) throws -> Value {
        do { return try decode() } catch let error as FormatError {
            throw RecordingError(error.reason, in: file, line: line)
        }
    }
}
