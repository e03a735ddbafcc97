/// The first step at which today's reducers disagree with a recording.
public struct ReplayDivergence: Equatable, Sendable, CustomStringConvertible {
    private static let maxDifferences = 20

    /// The number of the step, as in the inspector. It is 0 if the starting state no longer reads back the same.
    public let step: Int

    /// The step's line in the file, counted from 1.
    public let line: Int

    /// The type and case of the action, or `nil` at step 0.
    public let action: String?

    /// The first twenty places that differ, such as `/movies/3/watched: recorded true, now false`.
    public let differences: [String]

    private let hints: [String]

    init(step: Int, line: Int, entry: RecordingEntry?, recorded: JSON, replayed: JSON, hints: [String]) {
        self.step = step
        self.line = line
        self.hints = hints
        action = entry?.name

        // Each change's path holds only once the changes before it are made.
        let state = PatchedState(recorded)
        differences = StatePatch.changes(from: recorded, to: replayed).prefix(Self.maxDifferences).map {
            change in
            defer { try? state.apply([change]) }
            return Self.describe(change, replacing: state.value(at: change.path))
        }
    }

    /// The step, the action and the differences, on several lines.
    public var description: String {
        let title =
            action.map {
                "Today's reducers first disagree with the recording at step \(step) (line \(line)), \($0):"
            }
            ?? "The recording's starting state does not read back the same today:"
        return ([title] + differences.map { "  " + $0 } + hints).joined(separator: "\n")
    }

    private static func describe(_ change: StateChange, replacing old: JSON?) -> String {
        func short(_ value: JSON?) -> String { value.map { shortened($0.text) } ?? "nothing" }
        let account =
            switch change.operation {
            case .add(let new): "recorded nothing, now \(short(new))"
            case .replace(let new): "recorded \(short(old)), now \(short(new))"
            case .remove: "recorded \(short(old)), now nothing"
            case .move(let source): "now has the element recorded at \(source)"
            }
        let place = change.path.isEmpty ? "the state" : shortened(StateChange.pointer(to: change.path))
        return "\(place): \(account)".escapingControls
    }
}
