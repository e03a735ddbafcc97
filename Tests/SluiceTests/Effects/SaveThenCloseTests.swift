import Sluice
import SluiceTesting
import Testing

@MainActor struct SaveThenCloseTests {
    struct Form: Equatable { var text = "comment" }
    struct App: Equatable {
        var form: Form? = Form()
        var notes: Notes = []
    }

    struct Close: ActionProtocol {}
    struct Reopen: ActionProtocol {}
    struct Done: EventProtocol {}
    struct Failed: ActionProtocol {}

    enum Closing: CaseIterable { case dismissal, dismissalFirst, parentAction, parentEvent, afterTheEnd }

    nonisolated static let server = StoreDependency(live: "live")
    let journal = Journal<String>()
    let form = Scope(optional: \App.form)
    let save = ActionStream.run { send in
        try await send.clock.sleep(for: .seconds(1))
        await send(Note("saved on \(send[server])"))
    }

    private func makeStore(@FeatureBuilder<Form> _ lines: () -> Feature<Form>) -> TestStore<App> {
        let child = lines().with(Self.server, "the form's server")
        let app = Feature<App> {
            Reducer { (app, note: Note) in app.notes.append(note.text) }
            Reducer { (app, _: Close) in app.form = nil }
            Pipeline.on(event: Done.self) { $1.trigger(Close()) }
            child.lift(form)
        }
        return TestStore(initialState: App(), feature: app, strictness: .relaxed)
    }

    @Test(arguments: Closing.allCases)
    func `An effect that answers the event which closes its feature runs to its end`(closing: Closing) {
        let store = makeStore {
            Pipeline.on(event: Tap.self) { _, context in
                if closing == .dismissalFirst { context.dismiss() }
                if closing != .afterTheEnd { context.run(save) }
                if closing == .dismissal { context.dismiss() }
                if closing == .parentEvent { context.dispatch(Done()) }
                if closing == .parentAction || closing == .afterTheEnd { context.trigger(Close()) }
            }
            Pipeline.after(action: (any ActionProtocol).self) { action, context in
                if closing == .afterTheEnd && action is Close { context.run(save) }
            }
        }
        store.dispatch(Tap(), to: .child(form))
        #expect(store.state.form == nil && store.hasRunningEffects)
        store.advance(by: .seconds(1))
        #expect(store.state.notes == ["saved on the form's server"] && !store.hasRunningEffects)
    }

    @Test func `The feature's earlier effects end with it, and give up their turns`() {
        let store = makeStore {
            Pipeline.onStart { $0.run(.just(Note("start")).delay(.seconds(1))) }
            Pipeline.on(event: Tap.self) { tap, context in
                context.run(.just(Note(tap.name)).delay(.seconds(1)).queued(id: "save"))
                if tap.name == "last" { context.dismiss() }
            }
        }
        store.dispatch(Tap("earlier"), to: .child(form))
        store.dispatch(Tap("last"), to: .child(form))
        store.advance(by: .seconds(5))
        #expect(store.state.notes == ["last"])
    }

    @Test(arguments: [true, false])
    func `Its error is reported, even if the closed feature would have taken it`(isCaught: Bool) {
        let failing = ActionStream.run { _ in throw Mishap() }
        let store = makeStore {
            Reducer { (_, _: SideEffectError) in }
            Reducer { (_, _: Failed) in }
            Pipeline.on(event: Tap.self) { _, context in
                context.run(isCaught ? failing.catch { _ in Failed() } : failing)
                context.dismiss()
            }
        }
        store.dispatch(Tap(), to: .child(form))
        #expect(store.expectIssue(.untakenError)?.description.contains("Mishap") == true)
    }

    @Test func `It can join work, and its event reaches an ancestor`() {
        let store = makeStore {
            Pipeline.on(event: Tap.self) { _, context in
                context.run(
                    .run { send in await send(Note(try await send.joining(id: "token") { _ in "token" })) })
                context.dismiss()
            }
        }
        store.dispatch(Tap(), to: .child(form))
        #expect(store.state.notes == ["token"])
    }

    @Test func `The feature's middleware is freed when it has ended`() {
        final class Saver: EventMiddleware {
            func handle(event: Tap, context: MiddlewareContext<Form>, next: NextEvent) {
                context.run(.just(Note("saved")).delay(.seconds(1)))
                context.dismiss()
            }
        }
        weak var saver: Saver?
        func makeSaver() -> Saver {
            let made = Saver()
            saver = made
            return made
        }
        let store = makeStore { makeSaver() }
        store.dispatch(Tap(), to: .child(form))
        #expect(saver != nil)
        store.advance(by: .seconds(1))
        #expect(store.state.notes == ["saved"] && saver == nil)
    }

    @Test func `A save that is run beside a dismissal is finished, though it answers an effect's action`() {
        struct Valid: ActionProtocol {}
        let store = makeStore {
            Pipeline.on(event: Tap.self) { $1.run(.just(Valid()).delay(.seconds(1))) }
            Pipeline.on(action: Valid.self) { _, context in
                context.run(save)
                context.dismiss()
            }
        }
        store.dispatch(Tap(), to: .child(form))
        store.advance(by: .seconds(2))
        #expect(store.state.form == nil && store.state.notes == ["saved on the form's server"])
    }

    @Test func `A parent that listens hears of the save, though the closed feature would have taken it`() {
        let child = Feature<Form> {
            Reducer { (form, note: Note) in form.text = note.text }
            Pipeline.on(event: Tap.self) { _, context in
                context.run(.just(Note("saved")).delay(.seconds(1)))
                context.dismiss()
            }
        }
        let app = Feature<App> {
            child.lift(form)
            Reducer(from: form) { (app, note: Note, _) in app.notes.append(note.text) }
        }
        let store = TestStore(initialState: App(), feature: app, strictness: .relaxed)
        store.dispatch(Tap(), to: .child(form))
        store.advance(by: .seconds(1))
        #expect(store.state.notes == ["saved"])
    }

    @Test(arguments: [true, false])
    func `Once a sheet has reopened, only its parent hears of the save, and only if the sheet has no id`(
        hasID: Bool
    ) {
        struct Draft: Identifiable, Equatable {
            let id = 1
            var text = ""
        }
        struct Desk<Sheet: Equatable>: Equatable {
            var sheet: Sheet?
            var notes: Notes = []
        }
        func notesHeard<Sheet: Equatable & Sendable>(
            from blank: Sheet, text: WritableKeyPath<Sheet, String> & Sendable
        ) -> Notes {
            let sheet = Scope(optional: \Desk<Sheet>.sheet)
            let desk = Feature<Desk<Sheet>> {
                Reducer { (desk, _: Reopen) in desk.sheet = blank }
                Reducer(from: sheet) { (desk, note: Note, _) in desk.notes.append(note.text) }
                Pipeline.on(action: Note.self, from: sheet) { _, _, _ in journal.add("heard") }
                Feature.presenting(\.sheet) {
                    Reducer { (sheet, note: Note) in sheet[keyPath: text] = note.text }
                    Pipeline.on(event: Tap.self) { _, context in
                        context.run(.just(Note("saved")).delay(.seconds(1)))
                        context.dismiss()
                    }
                }
            }
            let tape = Office.Tape<Desk<Sheet>>()
            let store = TestStore(
                initialState: Desk(sheet: blank), feature: desk <> Feature { tape }, strictness: .relaxed)
            store.dispatch(Tap(), to: .child(sheet))
            store.trigger(Reopen())
            store.advance(by: .seconds(1))
            #expect(store.state.sheet == blank)
            #expect(tape.replay(from: Desk(sheet: blank), through: desk) == store.state)
            return store.state.notes
        }
        // A parent that was told the id would take the save for that of the sheet which has the id now.
        let notes = hasID ? notesHeard(from: Draft(), text: \.text) : notesHeard(from: Form(), text: \.text)
        #expect(notes == (hasID ? [] : ["saved"]))
        #expect(journal.entries == (hasID ? [] : ["heard"]))
    }

    @Test func `A save reads the last state of a screen that has replaced itself`() {
        struct Letter: Equatable {
            let reader: String
            var text = ""
        }
        struct Desk: Equatable {
            var letter: Letter? = Letter(reader: "Alice", text: "Dear Alice")
            var notes: Notes = []
        }
        let desk = Feature<Desk> {
            Reducer { (desk, note: Note) in desk.notes.append(note.text) }
            Feature.presenting(\.letter) {
                Reducer { (letter, _: Close) in letter = Letter(reader: "Bob") }
                Pipeline.on(event: Tap.self) { _, context in
                    let getState = context.getState
                    context.run(
                        .run { send in
                            let letter = await getState()
                            await send(Note(letter.text))
                        })
                    context.trigger(Close())
                }
            }
        }
        let store = TestStore(initialState: Desk(), feature: desk, strictness: .relaxed)
        store.dispatch(Tap(), to: .child(Scope(optional: \Desk.letter)))
        #expect(store.state == Desk(letter: Letter(reader: "Bob"), notes: ["Dear Alice"]))
    }

    @Test func `It ends with the store`() {
        var handle: EffectHandle?
        let store = makeStore {
            Pipeline.on(event: Tap.self) { _, context in
                handle = context.run(save)
                context.dismiss()
            }
        }
        store.dispatch(Tap(), to: .child(form))
        #expect(handle?.isRunning == true)
        store.finish()
        #expect(handle?.isRunning == false && store.clock.sleeperCount == 0)
    }
}
