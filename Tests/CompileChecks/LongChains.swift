import Sluice

// An overload of `<>` or `lift` in the wrong place makes these take exponential time.

enum Event: EventProtocol { case didTap }
enum Action: ActionProtocol { case change }

let counter = Reducer<Int> { (count, _: Action) in count += 1 }
let editor = Reducer<String> { (text, _: Action) in text = "" }
let toggle = Reducer<Bool> { (isOn, _: Action) in isOn.toggle() }

struct Counting: EventMiddleware {
    func handle(event: Event, context: MiddlewareContext<Int>, next: NextEvent) {}
}

struct Editing: ActionMiddleware {
    func handle(action: Action, context: MiddlewareContext<String>, next: NextAction) {}
}

struct Toggling: EventMiddleware {
    func handle(event: any EventProtocol, context: MiddlewareContext<Bool>, next: NextEvent) {}
}

struct App {
    var a0, a1, a2, a3, a4, a5, a6, a7, a8, a9: Int
    var b0, b1, b2, b3, b4, b5, b6, b7, b8, b9: String
    var c0, c1, c2, c3, c4, c5, c6, c7, c8, c9: Bool
}

func reducer() -> Reducer<App> {
    counter.lift(\.a0) <> editor.lift(\.b0) <> toggle.lift(\.c0) <> counter.lift(\.a1) <> editor.lift(\.b1)
        <> toggle.lift(\.c1) <> counter.lift(\.a2) <> editor.lift(\.b2) <> toggle.lift(\.c2)
        <> counter.lift(\.a3) <> editor.lift(\.b3) <> toggle.lift(\.c3) <> counter.lift(\.a4)
        <> editor.lift(\.b4) <> toggle.lift(\.c4) <> counter.lift(\.a5) <> editor.lift(\.b5)
        <> toggle.lift(\.c5) <> counter.lift(\.a6) <> editor.lift(\.b6) <> toggle.lift(\.c6)
        <> counter.lift(\.a7) <> editor.lift(\.b7) <> toggle.lift(\.c7) <> counter.lift(\.a8)
        <> editor.lift(\.b8) <> toggle.lift(\.c8) <> counter.lift(\.a9) <> editor.lift(\.b9)
        <> toggle.lift(\.c9)
}

func pipeline() -> Pipeline<App> {
    Counting().lift(\.a0) <> Editing().lift(\.b0) <> Toggling().lift(\.c0) <> Counting().lift(\.a1)
        <> Editing().lift(\.b1) <> Toggling().lift(\.c1) <> Counting().lift(\.a2) <> Editing().lift(\.b2)
        <> Toggling().lift(\.c2) <> Counting().lift(\.a3) <> Editing().lift(\.b3) <> Toggling().lift(\.c3)
        <> Counting().lift(\.a4) <> Editing().lift(\.b4) <> Toggling().lift(\.c4) <> Counting().lift(\.a5)
        <> Editing().lift(\.b5) <> Toggling().lift(\.c5) <> Counting().lift(\.a6) <> Editing().lift(\.b6)
        <> Toggling().lift(\.c6) <> Counting().lift(\.a7) <> Editing().lift(\.b7) <> Toggling().lift(\.c7)
        <> Counting().lift(\.a8) <> Editing().lift(\.b8) <> Toggling().lift(\.c8) <> Counting().lift(\.a9)
        <> Editing().lift(\.b9) <> Toggling().lift(\.c9)
}

// The hard case: the initialiser is overloaded, and only it says what the key paths begin at.
@MainActor func makeStore(_ app: App) -> Store<App> {
    Store(
        initialState: app, reducer: reducer(),
        middleware: Counting().lift(\.a0) <> Editing().lift(\.b0) <> Toggling().lift(\.c0)
            <> Counting().lift(\.a1) <> Editing().lift(\.b1) <> Toggling().lift(\.c1)
            <> Counting().lift(\.a2) <> Editing().lift(\.b2) <> Toggling().lift(\.c2)
            <> Counting().lift(\.a3) <> Editing().lift(\.b3) <> Toggling().lift(\.c3)
            <> Counting().lift(\.a4) <> Editing().lift(\.b4) <> Toggling().lift(\.c4)
            <> Counting().lift(\.a5) <> Editing().lift(\.b5) <> Toggling().lift(\.c5)
            <> Counting().lift(\.a6) <> Editing().lift(\.b6) <> Toggling().lift(\.c6)
            <> Counting().lift(\.a7) <> Editing().lift(\.b7) <> Toggling().lift(\.c7)
            <> Counting().lift(\.a8) <> Editing().lift(\.b8) <> Toggling().lift(\.c8)
            <> Counting().lift(\.a9) <> Editing().lift(\.b9) <> Toggling().lift(\.c9))
}
