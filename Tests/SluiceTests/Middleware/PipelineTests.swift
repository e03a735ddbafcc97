import Sluice
import Testing

@MainActor struct PipelineTests {
    struct App { var notes: Notes = [] }

    /// Adds its name to each note, so that the state shows which stages ran, and in what order.
    struct Stamp: ActionMiddleware {
        let name: String

        func handle(action: Note, context: MiddlewareContext<Notes>, next: NextAction) {
            next(Note(action.text + name))
        }
    }

    @Test(arguments: [true, false]) func `A builder takes if, else, for and existential middleware`(
        flag: Bool
    ) {
        let extras: [any Middleware<Notes>] = [Stamp(name: "x"), Stamp(name: "y") <> Stamp(name: "z")]
        let store = makeNotebook {
            Stamp(name: "a")
            if flag { Stamp(name: "b") }
            if flag { Stamp(name: "c") } else { Stamp(name: "d") }
            for extra in extras { extra }
        }
        store.trigger(Note(""))
        #expect(store.state == [flag ? "abcxyz" : "adxyz"])
    }

    @Test func `Middleware may be left out, empty, single or combined`() {
        let stores = [
            Store(initialState: [], reducer: .notes),
            Store(initialState: [], reducer: .notes, middleware: .empty),
            Store(initialState: [], reducer: .notes, middleware: Stamp(name: "a")),
            Store(
                initialState: [], reducer: .notes, middleware: Stamp(name: "a") <> Stamp(name: "b") <> .empty),
        ]
        for store in stores { store.trigger(Note("")) }
        #expect(stores.flatMap(\.state) == ["", "", "a", "ab"])
    }

    @Test func `Lifted middleware reads its part, through a key path, a computed property or a lens`() {
        var seen: [Int] = []
        let reader = Pipeline<Int> {
            Pipeline.onStart { seen.append($0.state) }
            Pipeline.after(action: Note.self) { seen.append($1.state) }
        }
        let tenfold = Lens<App, Int>(get: { $0.notes.count * 10 }, set: { app, _ in app })
        let store = Store(
            initialState: App(notes: ["a"]), reducer: Reducer.notes.lift(\.notes),
            middleware: reader.lift(\Notes.count).lift(\.notes) <> reader.lift(tenfold))
        store.trigger(Note("b"))
        #expect(seen == [1, 10, 20, 2])
    }

    @Test func `One pipeline can serve two stores, each with its own context`() {
        let pipeline = Pipeline<Notes>.on(event: Tap.self) { $1.trigger(Note("\($1.state.count)")) }
        let (first, second) = (makeNotebook { pipeline }, makeNotebook { pipeline })
        for store in [first, first, second] { store.dispatch(Tap()) }
        #expect([first.state, second.state] == [["0", "1"], ["0"]])
    }

    @Test func `Pipelines obey the monoid laws, and lifting distributes over them`() {
        var random = SplitMix(seed: 16)
        for _ in 0..<100 {
            let (a, b, c) = (make("a", &random), make("b", &random), make("c", &random))
            let before = [a, b, c].map(notes)
            #expect(notes((a <> b) <> c) == notes(a <> (b <> c)))
            #expect([a <> .empty, .empty <> b, c].map(notes) == before)
            #expect([a, b, c].map(notes) == before)

            let lens = Lens(\App.notes)
            #expect(notes(inApp: (a <> b).lift(lens)) == notes(inApp: a.lift(lens) <> b.lift(lens)))
            #expect(
                notes(inApp: a.lift(\.notes) <> b.lift(\.notes))
                    == notes(
                        Pipeline {
                            a
                            b
                        }))
        }
    }

    private func make(_ name: String, _ random: inout SplitMix) -> Pipeline<Notes> {
        Pipeline {
            for index in 0..<Int.random(in: 0...3, using: &random) {
                switch Int.random(in: 0..<3, using: &random) {
                case 0: Stamp(name: "\(name)\(index)")
                case 1: Pipeline.onStart { $0.trigger(Note("start \(name)")) }
                default: Pipeline.on(event: Tap.self) { $1.trigger(Note("\(name) at \($1.state.count)")) }
                }
            }
        }
    }

    private func notes(_ pipeline: Pipeline<Notes>) -> Notes { notes(inApp: pipeline.lift(\.notes)) }

    private func notes(inApp pipeline: Pipeline<App>) -> Notes {
        let store = Store(initialState: App(), reducer: Reducer.notes.lift(\.notes), middleware: pipeline)
        store.allowUntaken(Tap.self)
        store.trigger(Note("note"))
        store.dispatch(Tap())
        return store.state.notes
    }
}
