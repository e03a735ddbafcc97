import Observation
import Sluice

private struct Row: Identifiable, Equatable {
    let id: Int
    var title = "A title too long to be stored inline"
    var count = 0
}

private struct App<Rows> {
    var rows: Rows
}

private typealias ListApp = App<IdentifiedList<Row>>

@MainActor private func makeStore<Rows>(_ rows: Rows, scope: Scope<App<Rows>, Row, Int>) -> Store<App<Rows>> {
    Store(
        initialState: App(rows: rows), reducer: counter.lift(\Row.count).lift(scope),
        middleware: Pipeline(scope) { TapToCount() })
}

/// Sends events to the middle row, for as long as `kept` is held.
@MainActor private func taps<Rows>(
    _ count: Int, on store: Store<App<Rows>>, scope: Scope<App<Rows>, Row, Int>, keeping kept: Any = ()
) -> Trial {
    let id = store.childIDs(in: scope).count / 2
    guard let row = store.child(scope, id: id), let reader = MiddlewareContext(store).child(scope, id: id)
    else {
        fatalError("The middle row is missing.")
    }
    return repeating(count, total: withExtendedLifetime(kept) { reader.state.count }) {
        row.dispatch(Tap.add(1))
    }
}

@MainActor func rows(_ report: Report) async {
    let list = Scope(each: \ListApp.rows)
    func listStore(rows: Int) -> Store<ListApp> {
        makeStore(IdentifiedList((0..<rows).map { Row(id: $0) }), scope: list)
    }

    /// The subscriber keeps the list, as a view does.
    func held<Rows>(_ count: Int, in store: Store<App<Rows>>, scope: Scope<App<Rows>, Row, Int>) -> Trial {
        var shown: Rows?
        let subscription = store.subscribe { shown = $0.rows }
        return taps(count, on: store, scope: scope, keeping: (subscription, { shown }))
    }
    let array = Scope(each: \App<[Row]>.rows)
    await report.speedUp(
        "A row's event, 100,000 held: list against Array",
        held(1_000, in: listStore(rows: 100_000), scope: list),
        over: held(5, in: makeStore((0..<100_000).map { Row(id: $0) }, scope: array), scope: array),
        atLeast: 50)

    let small = taps(5_000, on: listStore(rows: 100), scope: list)
    let store = listStore(rows: 100_000)
    await report.ratio(
        "A row's event: 100,000 rows against 100", taps(5_000, on: store, scope: list), to: small, atMost: 2,
        allocations: 0)

    let observed = (0..<1_000).compactMap { store.child(list, id: $0) }
    for row in observed {
        withObservationTracking {
            _ = row.count
        } onChange: {
            verify(1, is: 0)
        }
    }
    let subscriptions = observed.map { $0.subscribe { _ in } }
    await report.ratio(
        "The same with 1,000 other rows observed",
        taps(5_000, on: store, scope: list, keeping: subscriptions), to: small,
        atMost: 2)

    let rows = IdentifiedList((0..<100_000).map { Row(id: $0) })
    let bytes = await bytesKept {
        let store = makeStore(rows, scope: list)
        for row in MiddlewareContext(store).children(in: list) { row.dispatch(Tap.add(1)) }
        return store
    }
    report.bytes("A row with middleware, beyond its own state", bytes / rows.count, atMost: 1_024)
}
