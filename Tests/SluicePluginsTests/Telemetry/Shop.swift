import Sluice
import SluicePlugins

/// A small app for the telemetry tests. Its events say what its middleware is to do.
enum Shop {
    struct State {
        var total = 0
        var rows = [Row(id: "ann@example.com")]
    }

    struct Row: Identifiable {
        let id: String
    }

    enum Event: EventProtocol {
        case look
        case trigger([Action])
        case run(ActionStream)
        case runDetached(ActionStream)
        indirect case forward(Event)
        case signIn(user: String, password: Secret<String>)
    }

    enum Action: ActionProtocol {
        case add(Int)
        /// Takes this long in the reducer.
        case work(Duration)
    }

    enum Failure: Error {
        case declined(user: String, password: Secret<String>)
    }

    static var rows: Scope<State, Row, String> { Scope(each: \State.rows) }

    /// A clock that moves only when it is told to. Sleeping moves it, never backwards.
    final class Watch: Clock {
        typealias Instant = StoreClock.Instant

        private let elapsed = Locked(Duration.zero)

        var now: Instant { Instant(offset: elapsed.withLock { $0 }) }
        var minimumResolution: Duration { .zero }

        func advance(by duration: Duration) { elapsed.withLock { $0 += duration } }
        func sleep(until deadline: Instant, tolerance: Duration?) {
            elapsed.withLock { $0 = max($0, deadline.offset) }
        }
    }

    static func store(
        _ plugin: some Middleware<State>, watch: Watch = Watch(), on actor: isolated any Actor
    ) -> Store<State> {
        let reducer = Reducer<State> { (state, action: Action) in
            switch action {
            case .add(let amount): state.total += amount
            case .work(let duration): watch.advance(by: duration)
            }
        }
        return Store(
            initialState: State(), reducer: reducer, middleware: plugin <> features, clock: watch, on: actor)
    }

    @MainActor static func store(_ plugin: some Middleware<State>, watch: Watch = Watch()) -> Store<State> {
        store(plugin, watch: watch, on: MainActor.shared)
    }

    private static var features: Pipeline<State> {
        Pipeline {
            Pipeline.on(action: SideEffectError.self) { _, _ in }
            Pipeline.on(event: Event.self) { event, context in
                switch event {
                case .look: break
                case .trigger(let actions): for action in actions { context.trigger(action) }
                case .run(let stream): context.run(stream)
                case .runDetached(let stream): context.detached().run(stream)
                case .forward(let event): context.dispatch(event)
                case .signIn(let user, let password):
                    context.run(.run { _ in throw Failure.declined(user: user, password: password) })
                }
            }
        }
    }
}

extension ActionStream {
    /// An effect that ends only when it is cancelled.
    static var untilCancelled: ActionStream { .run { _ in try await Task.sleep(for: .seconds(86_400)) } }
}
