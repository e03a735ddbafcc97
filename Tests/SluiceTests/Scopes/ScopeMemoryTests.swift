import Sluice
import Testing

@MainActor struct ScopeMemoryTests {
    /// Middleware that does all it can to stay alive.
    private final class Clinging: Middleware {
        var context: MiddlewareContext<Widget>?
        var subscription: StateSubscription?

        func start(context: MiddlewareContext<Widget>) {
            self.context = context
            subscription = context.subscribe { _ in _ = self }
        }
    }

    private final class Token: Sendable {}

    private struct Page: Identifiable {
        let id = 1
        var numbers = Array(repeating: 0, count: 100)
        var token: Token?

        var storage: UnsafeRawPointer? { numbers.withUnsafeBytes(\.baseAddress) }
    }

    private struct Book {
        var cover = Page()
        var open: Page? = Page()
        var array = [Page()]
        var list: IdentifiedList = [Page()]
        var dictionary = [1: Page()]

        var storages: [UnsafeRawPointer?] {
            [cover, open, array[0], list[0], dictionary[1]].map { $0?.storage }
                + [array.withUnsafeBytes(\.baseAddress)]
        }
    }

    @Test(arguments: WidgetPlace.allCases)
    func `An ended instance's middleware is freed, even while a view holds its child`(place: WidgetPlace) {
        weak var latest: Clinging?
        let store = Board.store {
            let middleware = Clinging()
            latest = middleware
            return Pipeline { middleware }
        }
        store.trigger(place.put(Widget(id: 1)))
        let child = place.child(of: store)
        #expect(child?.count == 0 && latest != nil)
        store.trigger(place.put(nil))
        #expect(child?.count == 0 && latest == nil)
    }

    @Test func `The last state is freed with the last handle`() {
        let (open, rows) = (Scope(optional: \Book.open), Scope(each: \Book.array))
        let store = Store(
            initialState: Book?.some(Book(open: Page(token: Token()), array: [Page(token: Token())])),
            reducer: Rewrite<Book?>.reducer)
        let book = Scope(optional: \Book?.self)
        var pages = [store.child(book)?.child(open), store.child(book)?.child(rows, id: 1)]
        weak let (first, second) = (pages[0]?.token, pages[1]?.token)
        store.rewrite { $0 = nil }
        #expect(first != nil && second != nil)
        pages = []
        #expect(first == nil && second == nil)
    }

    @Test func `Releasing the store frees the middleware of its instances`() {
        weak var latest: Clinging?
        var store: Store<Board>? = Board.store(AddressTests.full) {
            let middleware = Clinging()
            latest = middleware
            return Pipeline { middleware }
        }
        #expect(store?.title == "" && latest != nil)
        store = nil
        #expect(latest == nil)
    }

    @Test func `An instance's reducer edits in place, in every kind of scope`() {
        let (cover, open) = (Scope(\Book.cover), Scope(optional: \Book.open))
        let collections = [Scope(each: \Book.array), Scope(each: \Book.list), Scope(each: \Book.dictionary)]
        let page = Reducer<Page> { (page, _: Widget.Action) in page.numbers[0] += 1 }
        let reducer = Reducer<Book>.all {
            page.lift(cover)
            page.lift(open)
            for scope in collections { page.lift(scope) }
        }
        let store = Store(initialState: Book(), reducer: reducer)
        let root = MiddlewareContext(store)
        let before = root.state.storages
        for page in [root.child(cover), root.child(open)] + collections.map({ root.child($0, id: 1) }) {
            page?.trigger(Widget.Action.close)
            #expect(page?.state.numbers[0] == 1)
            #expect(root.state.storages == before)
        }
    }
}
