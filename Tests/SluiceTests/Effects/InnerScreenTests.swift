import Sluice
import SluiceTesting
import Testing

/// What a screen, a row or a stack does as the screens inside it come, go and change their ids.
@MainActor struct InnerScreenTests {
    struct Sheet: Equatable { var question: String? = "Discard it?" }
    struct Row: Identifiable, Equatable { var id: Int }

    struct App: Equatable {
        var sheet: Sheet? = Sheet()
        var rows = [Row(id: -1)]
        var path = ScreenStack(["list", "login"])
    }

    struct KeepOpen: EventMiddleware {
        func handle(event: DismissEvent, context: MiddlewareContext<Sheet>, next: NextEvent) {}
    }

    let sheet = Scope(optional: \App.sheet)
    let question = Scope(optional: \Sheet.question)
    let guarded = Feature<Sheet> {
        KeepOpen()
        Feature.presenting(\.question)
    }

    @Test func `A screen's guard keeps that screen open, and not those inside it`() {
        let store = Store(initialState: App(), feature: guarded.lift(sheet))
        store.child(sheet)?.child(question)?.dispatch(DismissEvent())
        store.child(sheet)?.dispatch(DismissEvent())
        #expect(store.state.sheet == Sheet(question: nil))
    }

    @Test func `The same holds when the screen is tested alone`() {
        let store = TestStore(initialState: Sheet(), feature: guarded)
        store.dispatch(DismissEvent(), to: .child(question))
        store.expectDismissal(from: .child(question)) { $0.question = nil }
    }

    @Test func `The root, and a screen that asks with from, still hear an inner dismissal`() {
        let journal = Journal<String>()
        let app = Feature<App> {
            Pipeline.on(event: DismissEvent.self) { _, _ in journal.add("root") }
            Feature.presenting(\.sheet) {
                Pipeline.on(event: DismissEvent.self, from: question) { _, _, _ in journal.add("sheet") }
                Feature.presenting(\.question)
            }
        }
        let store = Store(initialState: App(), feature: app)
        store.child(sheet)?.child(question)?.dispatch(DismissEvent())
        #expect(journal.entries == ["sheet"])
        store.child(sheet)?.dispatch(DismissEvent())
        #expect(journal.entries == ["sheet", "root"])
    }

    @Test func `A parent is told the id that a row has after its action`() {
        let (rows, journal) = (Scope(each: \App.rows), Journal<Int>())
        let app = Feature<App> {
            Pipeline.after(action: Note.self, from: rows) { _, id, _ in journal.add(id) }
            Feature<Row> { Reducer { (row, _: Note) in row.id = 7 } }.lift(rows)
        }
        let store = Store(initialState: App(), feature: app)
        MiddlewareContext(store).child(rows, id: -1)?.trigger(Note("saved"))
        #expect(journal.entries == [7])
    }

    @Test func `A screen can put another in its place`() {
        let app = Feature<App>.stack(\.path) {
            Pipeline.on(event: Tap.self) { _, context in
                context.dismiss()
                context.dispatch(PushScreen("home"))
            }
        }
        let store = Store(initialState: App(), feature: app)
        store.child(Scope(each: \App.path), id: 1)?.dispatch(Tap())
        #expect(Array(store.state.path) == ["list", "home"])
    }

    @Test(arguments: [true, false])
    func `A dismissal spares a screen that is pushed while it waits, and that replays`(dismissesFirst: Bool) {
        let app = Feature<App>.stack(\.path) {
            Pipeline.on(event: Tap.self) { _, context in
                if dismissesFirst { context.dismiss() }
                context.trigger(PushScreen("home"))
                if !dismissesFirst { context.dismiss() }
            }
        }
        let start = App(path: ScreenStack(["list", "login", "help"]))
        let tape = Office.Tape<App>()
        let store = Store(initialState: start, feature: app <> Feature { tape })
        store.child(Scope(each: \App.path), id: 1)?.dispatch(Tap())
        #expect(Array(store.state.path) == ["list", "home"])
        #expect(tape.replay(from: start, through: app) == store.state)
    }
}
