import SluiceRemote
import SluiceTesting
import Testing

struct PagingTests {
    private let app = TestNotebook(showing: [])

    private var entry: RemoteEntry<Numbers> { app.store.state.numbers[Numbers()] }
    private var shown: [Int]? { entry.value?.items.ids }

    private func loadMore(times: Int = 1) {
        for _ in 0..<times {
            app.send(RemoteEvent.loadMore(Numbers()))
            app.wait()
        }
    }

    @Test func `pages are joined until the last, and asking twice adds one`() {
        loadMore()
        app.send(RemoteEvent.loadMore(Numbers()))
        #expect(entry.isLoadingMore && !entry.isLoading)
        loadMore()
        #expect(shown == [1, 2, 3, 4])
        loadMore(times: 2)
        #expect(shown == [1, 2, 3, 4, 5] && entry.value?.next == nil)
        #expect(app.server.requests == ["from 0", "from 2", "from 4"])
    }

    @Test func `the loaded range ends where the server's page does, though an edit has moved its last row`() {
        let office = TestOffice(desk: Desk(titles: ["b", "d", "f"]))
        office.desk.change { $0.delays = ["from 0": .seconds(5), "rename c": .seconds(20)] }
        office.send(Rename(id: 2, title: "a"), Rename(id: 2, title: "c"))
        office.wait(2)
        office.create("aa")
        office.send(RemoteEvent.load(TicketPages()))
        office.wait(6)
        #expect(office.pages?.prefix(2) == ["aa", "b"])
        office.wait(60)
    }

    @Test func `the loaded range stays as it is when rows leave it`() {
        let office = TestOffice(desk: Desk(titles: ["b", "d", "f"]))
        office.load(TicketPages())
        office.send(RecordPush.deleted(Ticket.self, id: 1), RecordPush.deleted(Ticket.self, id: 2))
        for (id, title) in [(8, "z"), (9, "c")] {
            office.send(RecordPush.changed(Ticket(id: RemoteID(id), title: title)))
        }
        #expect(office.pages == ["c"])
    }

    @Test func `a row that comes again is shown once`() {
        loadMore()
        app.server.change { $0.numbers.insert(0, at: 0) }
        loadMore()
        #expect(shown == [1, 2, 3])
    }

    @Test func `a refresh replaces all the pages at once, and the next page waits for it`() {
        loadMore(times: 2)
        app.send(RemoteEvent.loadMore(Numbers()))
        app.server.change { $0.numbers = [11, 12, 13, 14, 15] }
        app.send(RemoteEvent.refresh(Numbers()))
        app.wait()
        #expect(shown == [1, 2, 3, 4])
        app.wait()
        #expect(shown == [11, 12, 13, 14] && entry.isLoadingMore)
        app.wait()
        #expect(shown == [11, 12, 13, 14, 15])
    }

    @Test func `a refresh goes on from the page that failed`() {
        let app = TestOffice()
        app.load(TicketPages())
        app.send(RemoteEvent.loadMore(TicketPages()))
        app.wait()
        app.desk.change { $0.errors["from 2"] = .http(status: 503) }
        app.load(TicketPages())
        app.desk.change { $0.errors = [:] }
        app.wait(5)
        #expect(app.sent.dropFirst(2) == ["from 0", "from 2", "from 2"] && app.pages == ["a", "b", "c"])
    }

    @Test func `a page that fails keeps those before it`() {
        loadMore()
        app.server.change { $0.errors["from 2"] = RemoteError.failure("down") }
        loadMore()
        #expect(shown == [1, 2] && entry.error == .failure("down") && !entry.isLoadingMore)
    }
}
