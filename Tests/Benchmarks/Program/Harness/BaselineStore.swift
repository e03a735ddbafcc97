/// The least that a flexible store could be: no queue, no routing, no causes, no check of the actor.
final class BaselineStore<State, Action> {
    typealias Middleware = (Action, BaselineStore, _ next: (Action) -> Void) -> Void

    private(set) var state: State
    private let reducer: (inout State, Action) -> Void
    var middleware: [Middleware] = []
    var subscribers: [(State) -> Void] = []

    init(_ state: State, reducer: @escaping (inout State, Action) -> Void) {
        self.state = state
        self.reducer = reducer
    }

    @inline(never) func send(_ action: Action) { pass(action, to: 0) }

    private func pass(_ action: Action, to index: Int) {
        guard index == middleware.count else {
            return middleware[index](action, self) { pass($0, to: index + 1) }
        }
        reducer(&state, action)
        for subscriber in subscribers { subscriber(state) }
    }
}
