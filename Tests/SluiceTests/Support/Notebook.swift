import Sluice

/// The state of most tests: the text of every ``Note`` that was reduced, in order.
typealias Notes = [String]

struct Tap: EventProtocol, Equatable {
    let name: String

    init(_ name: String = "tap") { self.name = name }
}

struct Note: ActionProtocol, Equatable {
    let text: String

    init(_ text: String) { self.text = text }
}

struct Mishap: Error, Equatable {}

extension Reducer<Notes> {
    static var notes: Self { Reducer { (notes, note: Note) in notes.append(note.text) } }

    /// Writes "failed" for each uncaught error.
    static var failures: Self { Reducer { (notes, _: SideEffectError) in notes.append("failed") } }
}

extension Pipeline<Notes> {
    /// Answers each tap with a note of its name.
    static var notingTaps: Self { .on(event: Tap.self) { tap, context in context.trigger(Note(tap.name)) } }
}

@MainActor func makeNotebook(@PipelineBuilder<Notes> _ middleware: () -> Pipeline<Notes> = { .empty })
    -> Store<Notes>
{
    Store(initialState: [], reducer: .notes <> .failures, middleware: middleware())
}

extension Store {
    /// Collects the issues from set-up onwards.
    func collectIssues() -> Journal<StoreIssue> {
        let issues = Journal<StoreIssue>()
        onIssue = issues.add
        return issues
    }
}
