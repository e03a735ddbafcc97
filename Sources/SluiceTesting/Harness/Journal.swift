import Sluice

/// Everything that a store has done, in order. Nothing is formatted until somebody reads it.
final class Journal {
    enum Happening {
        case handled(MessageRecord)
        case dropped(MessageRecord, DropReason)
        case effectStarted(EffectRecord)
        case effectEnded(EffectRecord, EffectOutcome)
        case note(Chance.Note)
    }

    struct Entry {
        let time: Duration
        let happening: Happening
        /// The step of the test during which it happened.
        let line: SourceLine

        var message: MessageRecord? { if case .handled(let record) = happening { record } else { nil } }
    }

    private(set) var entries: [Entry] = []
    /// The step that the test is at.
    var line: SourceLine
    /// Whether the store is in the middle of a message.
    var isHandling = false
    /// What decides for the services of a race, whose notes belong between the entries.
    var chance: Chance?
    private let clock: TestClock
    private let origin: TestClock.Instant

    init(clock: TestClock, line: SourceLine) {
        self.clock = clock
        self.line = line
        origin = clock.now
    }

    /// The time since the store was made.
    var time: Duration { origin.duration(to: clock.now) }

    func add(_ happening: Happening) {
        addNotes()
        entries.append(Entry(time: time, happening: happening, line: line))
        clock.scheduler.bell.ring()
    }

    func addNotes() {
        for note in chance?.takeNotes() ?? [] {
            entries.append(Entry(time: time, happening: .note(note), line: line))
        }
    }

    /// The entry of the message or the effect with this number.
    func entry(_ id: Cause.ID) -> Entry? { entries.last { $0.happening.id == id } }

    /// The messages and effects that led to the one with this number, from the root down to itself.
    func chain(to id: Cause.ID) -> [String] {
        var wanted: Cause.ID? = id
        var chain: [Entry] = []
        for entry in entries.reversed() where wanted != nil && entry.happening.id == wanted {
            chain.append(entry)
            wanted = entry.happening.origin
        }
        return Text.abridged(Self.lines(chain.reversed()), to: 12)
    }

    static func lines(_ entries: some Sequence<Entry>) -> [String] {
        Text.timeline(entries.map { ($0.time, $0.happening.description) })
    }
}

extension Journal.Happening: CustomStringConvertible {
    fileprivate var id: Cause.ID? {
        switch self {
        case .handled(let message): message.cause.id
        case .effectStarted(let effect): effect.id
        default: nil
        }
    }

    /// The effect or the message that it came from.
    fileprivate var origin: Cause.ID? {
        switch self {
        case .handled(let message): message.cause.effect ?? message.cause.parent
        case .effectStarted(let effect): effect.cause?.id
        default: nil
        }
    }

    var description: String {
        switch self {
        case .handled(let message): "\(message.kind) \(message.text)"
        case .dropped(let message, let reason): "dropped \(message.text): \(reason)"
        case .effectStarted(let effect): "\(effect.text) started"
        case .effectEnded(let effect, .finished): "\(effect.text) finished"
        case .effectEnded(let effect, .cancelled): "\(effect.text) was cancelled"
        case .effectEnded(let effect, .failed(let error)): "\(effect.text) failed with \(Text.value(error))"
        case .note(let note): note.text
        }
    }
}

extension MessageRecord {
    var text: String { Text.value(message) + (address.isRoot ? "" : " from \(Text.address(address))") }
}

extension EffectRecord {
    var text: String {
        let name = stream.id.map { " \(Text.value($0.base))" } ?? ""
        return "effect\(name)\(address.isRoot ? "" : " in \(Text.address(address))") (\(Text.site(site)))"
    }
}
