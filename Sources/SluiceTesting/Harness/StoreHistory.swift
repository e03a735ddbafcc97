import Sluice
import SluicePlugins

/// Everything that a store has done, in order. Nothing is formatted until somebody reads it.
final class StoreHistory {
    enum Content {
        case handled(MessageRecord)
        case dropped(MessageRecord, DropReason)
        case effectStarted(EffectRecord)
        case effectEnded(EffectRecord, EffectOutcome)
        case note(Note)
    }

    /// Makes the text of something that happened outside the store, such as a fake service's delay.
    typealias Note = @Sendable () -> String

    struct Entry {
        let time: Duration
        let content: Content
        /// The step of the test during which it happened.
        let line: SourceLine

        var message: MessageRecord? { if case .handled(let record) = content { record } else { nil } }
    }

    private(set) var entries: [Entry] = []
    /// The step that the test is at.
    var line: SourceLine
    /// Whether the store is in the middle of a message.
    var isHandling = false
    let clock: TestClock
    /// Those that were made, on any thread, since the last entry. They are added before the next.
    private let notes: Locked<[Note]>
    private let start: TestClock.Instant

    init(clock: TestClock, line: SourceLine, notes: Locked<[Note]> = Locked([])) {
        self.clock = clock
        self.line = line
        self.notes = notes
        start = clock.now
    }

    /// The time since the store was made.
    var time: Duration { start.duration(to: clock.now) }

    func add(_ content: Content) {
        addNotes()
        entries.append(Entry(time: time, content: content, line: line))
        clock.scheduler.activity.signal()
    }

    func addNotes() {
        for note in notes.withLock({ exchange(&$0, with: []) }) {
            entries.append(Entry(time: time, content: .note(note), line: line))
        }
    }

    /// Runs `body`, and returns the messages that the store handled meanwhile.
    func messages(during body: () -> Void) -> [MessageRecord] {
        let first = entries.count
        body()
        return entries[first...].compactMap(\.message)
    }

    /// The entry of the message or the effect with this number.
    func entry(_ id: Cause.ID) -> Entry? { entries.last { $0.content.id == id } }

    /// The messages and effects that led to the one with this number, from the root down to itself.
    func chain(to id: Cause.ID) -> [String] {
        var wanted: Cause.ID? = id
        var chain: [Entry] = []
        for entry in entries.reversed() where wanted != nil && entry.content.id == wanted {
            chain.append(entry)
            wanted = entry.content.causeID
        }
        return Text.abridged(Self.lines(chain.reversed()), to: 12)
    }

    /// An issue that the store reported, with the messages that led to it.
    func explanation(of issue: StoreIssue) -> [String] {
        ["The store reported an issue: \(issue)"]
            + Text.section("Caused by:", issue.cause.map { chain(to: $0.id) } ?? [])
    }

    static func lines(_ entries: some Sequence<Entry>) -> [String] {
        Text.timeline(entries.map { ($0.time, $0.content.description) })
    }

    /// The same lines with little of the housekeeping, which would bury what the app itself did.
    static func summary(_ entries: [Entry]) -> [String] {
        var rows: [(time: Duration, text: String)] = []
        for entry in entries {
            if !entry.content.isHousekeeping {
                rows.append((entry.time, entry.content.description))
            } else if let record = entry.message {
                let name = Text.message(
                    "\(record.kind) \(MessageName(of: record.message))", from: record.address)
                if name != rows.last?.text { rows.append((entry.time, name)) }
            }
        }
        return Text.timeline(rows)
    }
}

extension StoreHistory.Content: CustomStringConvertible {
    fileprivate var id: Cause.ID? {
        switch self {
        case .handled(let message): message.cause.id
        case .effectStarted(let effect): effect.id
        default: nil
        }
    }

    /// The effect or the message that it came from.
    fileprivate var causeID: Cause.ID? {
        switch self {
        case .handled(let message): message.cause.effect ?? message.cause.parent
        case .effectStarted(let effect): effect.cause?.id
        default: nil
        }
    }

    fileprivate var isHousekeeping: Bool {
        switch self {
        case .handled(let record), .dropped(let record, _): record.message is any Housekeeping
        case .effectStarted(let effect), .effectEnded(let effect, _): effect.isHousekeeping
        case .note: false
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
        case .note(let note): note()
        }
    }
}

extension MessageRecord {
    var text: String { Text.message(Text.value(message), from: address) }
}

extension EffectRecord {
    var text: String {
        let name = stream.id.map { " \(Text.value($0.base))" } ?? ""
        return "effect\(name)\(address.isRoot ? "" : " in \(Text.address(address))") (\(Text.site(site)))"
    }
}
