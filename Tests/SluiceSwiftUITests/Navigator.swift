import Observation
import Sluice
import Synchronization

/// An app with a sheet and a stack of screens, which keeps a screen open while it is locked.
struct Navigator {
    struct Screen: Identifiable, Equatable {
        let id: Int
        var text = ""
    }

    enum Step: EventProtocol, ActionProtocol, Equatable {
        case present(Int)
        case dismiss
        case push(Int)
        case pop(from: Int)
        case lock
    }

    struct Write: EventProtocol, ActionProtocol {
        let text: String
    }

    var sheet: Screen?
    var stack: [Screen] = []
    var isLocked = false
    var steps: [Step] = []

    static let sheetScope = Scope(optional: \Navigator.sheet)
    static let stackScope = Scope(each: \Navigator.stack)

    @MainActor static func store(after steps: Step...) -> Store<Navigator> {
        let screen = Reducer<Screen> { (screen, action: Write) in screen.text = action.text }
        let reducer = Reducer<Navigator>.all {
            screen.lift(sheetScope)
            screen.lift(stackScope)
            Reducer<Navigator> { (app, step: Step) in app.take(step) }
        }
        let middleware = Pipeline<Navigator> {
            Pipeline(sheetScope) { Pipeline<Screen>.on(event: Write.self) { $1.trigger($0) } }
            Pipeline(stackScope) { Pipeline<Screen>.on(event: Write.self) { $1.trigger($0) } }
            Pipeline<Navigator>.on(event: Step.self) { $1.trigger($0) }
        }
        let store = Store(initialState: Navigator(), reducer: reducer, middleware: middleware)
        store.trigger(steps)
        return store
    }

    private mutating func take(_ step: Step) {
        steps.append(step)
        guard !isLocked else { return }
        switch step {
        case .present(let id): sheet = Screen(id: id)
        case .dismiss: sheet = nil
        case .push(let id): stack.append(Screen(id: id))
        case .pop(let id): stack = Array(stack.prefix { $0.id != id })
        case .lock: isLocked = true
        }
    }
}

/// Whether `change` invalidates a view whose body is `body`.
func invalidates<Drawn>(_ body: () -> Drawn, by change: (Drawn) -> Void) -> Bool {
    let isInvalid = Atomic(false)
    change(withObservationTracking(body) { isInvalid.store(true, ordering: .relaxed) })
    return isInvalid.load(ordering: .relaxed)
}
