import Sluice
import Testing

/// Containers whose setter answers an edit of one row by removing or moving rows.
@MainActor struct ComputedContainerTests {
    struct Chore: Identifiable, Equatable {
        let id: Int
        var score = 0
    }

    struct Score: EventProtocol, ActionProtocol { let points: Int }

    struct Board {
        var chores = [Chore(id: 1), Chore(id: 2), Chore(id: 3)] {
            didSet {
                chores = chores.filter { $0.score >= 0 }.sorted { ($0.score, $0.id) < ($1.score, $1.id) }
            }
        }
    }

    let chores = Scope(each: \Board.chores)
    let store: Store<Board>

    init() {
        let reducer = Reducer<Chore> { (chore, score: Score) in chore.score += score.points }
        store = Store(
            initialState: Board(), reducer: reducer.lift(chores), middleware: DirectLineMiddleware())
    }

    @Test(arguments: [1, 3])
    func `A row that its own action removes ends, and keeps its own last state`(id: Int) throws {
        let row = try #require(store.child(chores, id: id))
        var seen: Set<Int> = []
        let subscription = row.subscribe { seen.insert($0.id) }
        row.dispatch(Score(points: -1))
        subscription.cancel()
        #expect(store.child(chores, id: id) == nil)
        #expect(row.state == Chore(id: id))
        #expect(seen == [id])
    }

    @Test func `The ids follow a move that a row's own action caused`() {
        store.child(chores, id: 1)?.dispatch(Score(points: 1))
        #expect(store.childIDs(in: chores) == [2, 3, 1])
    }
}
