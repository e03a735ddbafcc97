import Sluice

/// An action that carries its own change, so that a test needs no enum for each edit.
struct Rewrite<State>: ActionProtocol {
    let change: @Sendable (inout State) -> Void

    static var reducer: Reducer<State> { Reducer { (state, action: Rewrite) in action.change(&state) } }
}

extension Store {
    func rewrite(_ change: @escaping @Sendable (inout State) -> Void) { trigger(Rewrite(change: change)) }
}
