import Sluice

/// `Next<Next<Int>>` and so on give each feature types of its own without writing out 500 of them.
private enum Next<Tag> {}
private struct FeatureEvent<Tag>: EventProtocol {}
private struct FeatureAction<Tag>: ActionProtocol {}

private struct FeatureMiddleware<Tag>: EventMiddleware {
    func handle(event: FeatureEvent<Tag>, context: MiddlewareContext<Int>, next: NextEvent) {
        context.trigger(FeatureAction<Tag>())
    }
}

/// Nested, these make a state of 5 or 500 stored properties.
private struct Five<Part: Sendable>: Sendable {
    var a, b, c, d, e: Part

    init(_ part: Part) { (a, b, c, d, e) = (part, part, part, part, part) }

    static var paths: [WritableKeyPath<Self, Part> & Sendable] { [\.a, \.b, \.c, \.d, \.e] }
}

private struct Four<Part: Sendable>: Sendable {
    var a, b, c, d: Part

    init(_ part: Part) { (a, b, c, d) = (part, part, part, part) }

    static var paths: [WritableKeyPath<Self, Part> & Sendable] { [\.a, \.b, \.c, \.d] }
}

private typealias Path<Root, Value> = WritableKeyPath<Root, Value> & Sendable

private func joined<A, B, C>(_ outer: [Path<A, B>], _ inner: [Path<B, C>]) -> [Path<A, C>] {
    outer.flatMap { first in inner.map { unsafeBitCast(first.appending(path: $0), to: Path<A, C>.self) } }
}

/// Sends the event of the middle feature of an app that has one feature at each path.
@MainActor private func app<State>(_ state: State, paths: [Path<State, Int>]) -> Trial {
    var (reducers, pipelines) = ([Reducer<State>](), [Pipeline<State>]())
    var events: [any EventProtocol] = []
    func addFeature<Tag: SendableMetatype>(_: Tag.Type, at path: Path<State, Int>)
        -> any SendableMetatype.Type
    {
        reducers.append(Reducer<Int> { (count, _: FeatureAction<Tag>) in count += 1 }.lift(path))
        pipelines.append(FeatureMiddleware<Tag>().lift(path))
        events.append(FeatureEvent<Tag>())
        return Next<Tag>.self
    }
    var tag: any SendableMetatype.Type = Int.self
    for path in paths { tag = addFeature(tag, at: path) }

    let store = Store(
        initialState: state, reducer: reducers.reduce(.empty, <>), middleware: pipelines.reduce(.empty, <>))
    var calls = 0
    let subscriptions = paths.map { store.subscribe(to: $0) { _ in calls += 1 } }
    for event in events { store.dispatch(event) }
    let event = events[events.count / 2]
    return repeating(10_000, total: withExtendedLifetime(subscriptions) { calls }) {
        store.dispatch(event)
    }
}

@MainActor func features(_ report: Report) async {
    let paths = joined(Four.paths, joined(Five.paths, joined(Five.paths, Five<Int>.paths)))
    await report.ratio(
        "One event among 500 features against 5", app(Four(Five(Five(Five(0)))), paths: paths),
        to: app(Five(0), paths: Five.paths), atMost: 1.25, allocations: 0)
}
