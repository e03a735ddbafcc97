import Foundation
import Sluice
import SluicePersistence

extension Feature {
    /// A line that keeps a query fresh for as long as the instance lives, through the nearest cache of its type.
    ///
    /// ```swift
    /// Feature.needs { page in Profile(id: page.userID) }
    /// ```
    ///
    /// - Parameters:
    ///   - interval: The time from the end of one fetch to the next, or nil not to poll. Polls rest in the background.
    ///   - query: The query that the state calls for, or nil for none. It is asked again after each action.
    /// - Returns: The line.
    public static func needs<Query: RemoteQuery>(
        pollingEvery interval: Duration? = nil, _ query: @escaping (State) -> Query?
    ) -> Feature {
        Feature {
            Pipeline<State>.onStart { context in
                let need = context.need(Query.self, pollingEvery: interval)
                context.follow({ need(query($0)) }, onEnd: { need(nil) })
            }
        }
    }

    /// The same, for a query that also depends on shared state: `Feature.needs(given: me) { _, me in Mine(me.id) }`.
    public static func needs<Query: RemoteQuery, Shared: Equatable>(
        given shared: SharedState<Shared>, pollingEvery interval: Duration? = nil,
        _ query: @escaping (State, Shared) -> Query?
    ) -> Feature {
        Feature {
            Pipeline<State>.onStart { context in
                let need = context.need(Query.self, pollingEvery: interval)
                let update = { need(query(context.state, context[shared])) }
                context.follow({ _ in update() }, onEnd: { need(nil) })
                context.follow(shared, update)
            }
        }
    }

    /// This feature, with a fixed value for a query, which is never fetched. It stands in for a cache in a preview or a test.
    ///
    /// The records in the value can be read by their ids too. Other queries of its type have only the values given so.
    public func with<Query: RemoteQuery>(_ query: Query, _ value: Query.Value) -> Feature {
        let answer = Answer(query: query.key, value: .some(value))
        let contents = CacheContents(live: Ledger(values: [answer], fetchedAt: .distantPast))
        let source = CacheSource()
        source.fixed = contents.live
        let gathering = Feature {
            Pipeline<State>.onStart { $0[CacheGroup.key].fix(answer, in: source) }
            self
        }
        let types: [Any.Type?] = [Query.self, Query.recordType]
        return types.compactMap { $0 }.map(CacheSource.keys).reduce(gathering.allowingLive(CacheGroup.key)) {
            $0.with($1.source, source).with($1.contents, contents)
        }
    }
}

extension MiddlewareContext {
    /// Returns the function by which this instance says which query of a type it needs.
    func need<Query: RemoteQuery>(_: Query.Type, pollingEvery interval: Duration?) -> (Query?) -> Void {
        guard let runner = self[CacheSource.keys(for: Query.self).source] as? CacheRunner else {
            return { _ in }
        }
        let reader = Reader(interval: interval)
        var needed: Query?
        return { query in
            guard query != needed else { return }
            needed = query
            runner.whenStarted { runner.setQuery(query?.key, of: reader) }
        }
    }
}
