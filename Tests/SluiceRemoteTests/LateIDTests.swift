import Foundation
import Sluice
import SluicePersistence
import SluiceRemote
import SluiceTesting
import Testing

/// The cache learns only after it has met a server's id that the record was made on this device.
struct LateIDTests {
    private let desk = Desk(titles: ["a"])
    private let disk = MemoryStorage()
    private let local: Ticket.ID
    private let link = Ticket.ID(2)

    init() {
        let app = TestOffice(desk: desk, storage: disk)
        local = app.create("made here")
        app.wait(5)
        app.store.finish()
    }

    @Test func `a link that the app is launched with finds the record`() {
        let app = TestOffice(desk: desk, storage: disk, adding: .needs { [link] _ in OneTicket(id: link) })
        app.wait(5)
        #expect(app.cache[OneTicket(id: link)].value?.id == local)
        #expect(app.desk.requests.count { $0 == "one 2" } == 1)
    }

    @Test func `the server's copy of a create in doubt is one row, even if the user edits it`() {
        let app = TestOffice(desk: Desk(titles: ["b", "c", "d"]))
        app.desk.change { $0.delays["create z"] = .seconds(10) }
        app.load(TicketPages())
        let local = app.create("z")
        app.load(AllTickets())
        app.send(Rename(id: 4, title: "a"))
        #expect(app.open == ["b", "c", "d", "z"] && app.pages == ["a", "b", "c"])
        app.wait(9.5)
        #expect(app.cache[TicketPages()].value?.items.ids == [local, 1, 2])
        app.wait(10)
        #expect(app.open == ["b", "c", "d", "a"])
    }

    @Test func `an edit that was made by the link before the load is still shown after a kill`() {
        let renaming = Pipeline<Office>.onStart { [link] in $0.dispatch(Rename(id: link, title: "renamed")) }
        let app = TestOffice(desk: desk, storage: disk, isOnline: false, adding: Feature { renaming })
        #expect(app.open == ["a", "renamed"])
        #expect(TestOffice(storage: disk.copy(), isOnline: false).open == ["a", "renamed"])
    }

    @Test func `a link that is open as its account returns finds the record`() {
        let app = TestOffice(desk: desk, storage: disk)
        app.change(.signIn(nil))
        app.change(.show(link))
        app.change(.signIn("ann"))
        app.wait(5)
        #expect(app.cache[OneTicket(id: link)].value?.id == local)

        app.change(.signIn("bob"))
        app.wait(5)
        #expect(app.cache[OneTicket(id: link)].error?.code == 404 && !app.desk.contents.project.sawLocalID)
    }

    @Test func `what was fetched, pushed and edited before the load is one record with the saved one`() throws
    {
        let unready = ShutDisk(disk)
        unready.shut(true)
        let app = TestOffice(desk: desk, storage: unready)
        app.change(.show(link))
        app.send(
            RecordPush.changed(try app.elsewhere(link) { $0.likes = 1 }), Rename(id: link, title: "renamed"))
        app.remark("hello", on: link)
        app.wait(5)
        #expect(app.open == ["a", "renamed"])

        app.send(RemoteCacheEvent.didGoOffline)
        unready.shut(false)
        app.wait(60)
        #expect(app.cache[OpenTickets()].value?.ids == [1, local] && app.open == ["a", "renamed"])
        #expect(app.cache[OneTicket(id: link)].value == app.cache[Ticket.self, id: local])
        #expect(app.cache[Ticket.self, id: local]?.likes == 1)
        #expect(app.cache[Remarks(ticket: local)].value?.map(\.ticket) == [local])

        app.send(RemoteCacheEvent.didGoOnline)
        app.wait(60)
        #expect(app.desk.titles == ["a", "renamed"] && app.open == ["a", "renamed"])
        #expect(app.cache[Remarks(ticket: link)].value?.map(\.text) == ["hello"])
    }
}
