import Foundation
import Sluice
import SluicePlugins

/// A small app to record: a list with a scope for its rows, a secret, and a request that fails.
struct Chores: Codable, Equatable {
    struct Row: Codable, Equatable, Identifiable {
        let id: Int
        var title: String
        var isDone = false
    }

    enum Event: EventProtocol {
        case didAdd(String)
        case didSync
    }

    enum Action: ActionProtocol, Codable {
        case add(String)
        case remove(id: Int)
        case signIn(Secret<String>)
        case synced
    }

    enum RowAction: ActionProtocol, Codable { case toggle }

    enum Failure: Error, Codable { case offline }

    var rows: [Row] = []
    var tags: Set<String> = []
    var counts: [String: Int] = [:]
    var status = "idle"
    @Secret var password = ""
}

extension Chores {
    static let scope = Scope(each: \Chores.rows)

    static let reducer = Reducer<Chores>.all {
        Reducer<Chores> { (state, action: Action) in
            switch action {
            case .add(let title):
                state.rows.append(Row(id: (state.rows.last?.id ?? 0) + 1, title: title))
                state.tags.insert(title)
                state.counts[title, default: 0] += 1
            case .remove(let id): state.rows.removeAll { $0.id == id }
            case .signIn(let password): state.$password = password
            case .synced: state.status = "synced"
            }
        }
        Reducer<Chores> { (state, failure: SideEffectError) in state.status = "Failed: \(failure.error)" }
        Reducer<Row> { (row, _: RowAction) in row.isDone.toggle() }.lift(scope)
    }

    static var middleware: Pipeline<Chores> {
        .on(event: Event.self) { event, context in
            switch event {
            case .didAdd(let title):
                context.trigger(Action.add(title))
            case .didSync:
                context.run(
                    .run { send in
                        await send(Action.synced)
                        throw Failure.offline
                    })
            }
        }
    }

    @MainActor static func store(_ first: some Middleware<Chores>) -> Store<Chores> {
        Store(initialState: Chores(), reducer: reducer, middleware: first <> middleware)
    }

    /// Uses every part of the app.
    @MainActor static func exercise(_ store: Store<Chores>) async {
        store.trigger(Action.signIn(Secret("hunter2")))
        store.dispatch(Event.didAdd("Dishes"))
        store.dispatch(Event.didAdd("Laundry"))
        MiddlewareContext(store).child(scope, id: 2)?.trigger(RowAction.toggle)
        await store.dispatchAndWait(Event.didSync)
        store.trigger(Action.remove(id: 1))
    }

    static let fixture = URL(filePath: #filePath).deletingLastPathComponent().appending(
        path: "Fixtures/version-1.jsonl")
}

extension Recording {
    var text: String { String(decoding: data, as: UTF8.self) }

    func entries() throws -> [RecordingEntry] {
        var reader = try RecordingReader(data: data)
        var entries: [RecordingEntry] = []
        while let entry = try reader.next() { entries.append(entry) }
        return entries
    }
}
