import Foundation
import Sluice
import SluicePlugins
import SluiceRemote
import SluiceTesting
import Synchronization
import Testing

/// The cache's file: kills, damage, updates of the app, and files of earlier releases.
struct FileTests {
    /// It can only load and save whole, and refuses what is too long.
    private final class SmallDisk: PersistenceStorage {
        let location = "small \(UUID())"
        let saves = Mutex<[Data]>([])
        let limit: Int

        init(limit: Int = .max) { self.limit = limit }

        func load() -> Data? { saves.withLock { $0.last } }

        func save(_ data: Data) throws {
            guard data.count <= limit else { throw RemoteError.failure("it is too long") }
            saves.withLock { $0.append(data) }
        }
    }

    private let desk = Desk()
    private let disk = MemoryStorage()

    /// Ann's disk, with the tickets and two edits that were made offline.
    private func diskWithEdits() -> MemoryStorage {
        let app = TestOffice(desk: desk, storage: disk)
        app.wait()
        app.send(RemoteCacheEvent.didGoOffline, Rename(id: 1, title: "x"), SetOpen(id: 2, isOpen: false))
        return disk.copy()
    }

    private func fixture(_ name: String) throws -> Data {
        try Data(
            contentsOf: URL(filePath: #filePath).deletingLastPathComponent().appending(
                path: "Fixtures/\(name)"))
    }

    @Test func `an edit that was confirmed before the values were saved is neither sent nor applied twice`() {
        let app = TestOffice(desk: desk, storage: disk)
        app.wait()
        let id = app.create("x")
        app.send(MoveLike(from: 1, to: id))
        app.wait(2)
        #expect(disk.text.contains("\"confirmed\":\""))
        let later = TestOffice(desk: desk, storage: disk.copy(), isOnline: false)
        #expect(
            later.cache[OpenTickets()].value?.map(\.likes) == [-1, 0, 0, 1]
                && later.cache.pendingEdits.isEmpty)
        #expect(later.cache.serverValue(of: id) == 4)
    }

    @Test(arguments: [true, false])
    func `saved rows stay in the list while a create is retried over several launches`(isBesideValues: Bool) {
        let first = TestOffice(desk: desk, storage: disk)
        for _ in 0..<5 { first.load(OpenTickets()) }
        desk.change { $0.project.add("d") }
        first.load(OpenTickets())
        desk.change { $0.errors = ["open": .failure("down"), "create x": .http(status: 503)] }
        if isBesideValues { first.create("x") }
        first.wait(2)

        var saved = disk.copy()
        for launch in 0..<2 {
            let app = TestOffice(desk: desk, storage: saved)
            if launch == 0 && !isBesideValues { app.create("x") }
            app.wait(2)
            saved = saved.copy()
        }
        desk.change { $0.errors["open"] = nil }
        let app = TestOffice(desk: desk, storage: saved)
        app.wait(2)
        #expect(app.open == ["a", "b", "c", "d", "x"] && app.cache.pendingEdits.count == 1)
    }

    @Test func `a relaunch on another test clock repeats no key`() {
        var disk = disk
        for title in ["x", "y", "z"] {
            let app = TestOffice(desk: desk, storage: disk)
            app.send(Rename(id: 1, title: title))
            app.wait(5)
            #expect(desk.titles.first == title)
            disk = disk.copy()
        }
    }

    @Test func `records that no longer decode are fetched again, and the edits are sent`() {
        let disk = diskWithEdits().copy(replacing: "\"likes\"", with: "\"stars\"")
        #expect(TestOffice(desk: desk, storage: disk.copy(), isOnline: false).open == nil)
        let app = TestOffice(desk: desk, storage: disk)
        app.wait(5)
        #expect(app.open == ["x", "c"] && app.cache.pendingEdits.isEmpty && app.notices.isEmpty)
    }

    @Test func `an edit that no longer decodes is kept, stalled, for a version that reads it`() {
        let disk = diskWithEdits().copy(replacing: "\"Rename\"", with: "\"Retitle\"")
        let app = TestOffice(desk: desk, storage: disk)
        app.wait(5)
        #expect(app.sent == ["set open"] && app.notices == ["stalled"])
        #expect((app.cache.pendingEdits.first?.edit as? UnreadableEdit)?.typeName == "Retitle")

        TestOffice(desk: desk, storage: disk.copy(replacing: "\"Retitle\"", with: "\"Rename\"")).wait(5)
        #expect(desk.titles == ["x", "b", "c"])
    }

    @Test func `a migration changes one type of edit, and one of the values cannot drop any`() {
        struct Old: Decodable { let id: Ticket.ID, title: String }
        let migrations = [
            PersistenceMigration(from: 1, edit: "Rename") { (old: Old) in
                Rename(id: old.id, title: old.title + "!")
            },
            PersistenceMigration(from: 1) { (_: RemoteCache<Tracker>) in RemoteCache<Tracker>() },
        ]
        let disk = diskWithEdits()
        _ = TestOffice(desk: desk, storage: disk, migrations: migrations, isOnline: false)
        let app = TestOffice(desk: desk, storage: disk.copy(), migrations: migrations)
        app.wait(5)
        #expect(app.sent == ["rename x!", "set open"])
    }

    @Test func `a file from a later version is left alone, and edits are still sent`() {
        let disk = diskWithEdits().copy(replacing: "\"schema\":1", with: "\"schema\":2")
        let before = disk.data
        let app = TestOffice(desk: desk, storage: disk)
        app.send(Rename(id: 3, title: "z"))
        app.wait(5)
        app.store.finish()
        #expect(app.notices == ["newerVersion"] && desk.titles == ["a", "b", "z"] && disk.data == before)
    }

    @Test func `edits that are made beside a later version's file survive a relaunch`() {
        let disk = diskWithEdits().copy(replacing: "\"schema\":1", with: "\"schema\":2")
        let before = disk.data
        let offline = TestOffice(desk: desk, storage: disk, isOnline: false)
        offline.send(Rename(id: 3, title: "z"))
        offline.store.finish()
        let app = TestOffice(desk: desk, storage: disk)
        app.wait(5)
        #expect(app.notices == ["newerVersion"] && desk.titles == ["a", "b", "z"] && disk.data == before)
    }

    @Test(arguments: [false, true])
    func `the later version sends what an earlier one left beside its file, and only once`(
        isKilledFirst: Bool
    ) {
        disk.save(diskWithEdits().copy(replacing: "\"schema\":1", with: "\"schema\":2").data ?? Data())
        let earlier = TestOffice(desk: desk, storage: disk, isOnline: false)
        earlier.send(Rename(id: 1, title: "y"))
        earlier.remark("hello", on: earlier.create("new"))
        earlier.store.finish()

        let migrations = [PersistenceMigration(from: 1, edit: "Rename") { (old: Rename) in old }]
        if isKilledFirst {
            let offline = TestOffice(desk: desk, storage: disk, migrations: migrations, isOnline: false)
            #expect(offline.cache.pendingEdits.count == 5 && offline.open == ["y", "c", "new"])
            offline.store.finish()
        }
        for _ in 0..<2 {
            let later = TestOffice(desk: desk, storage: disk, migrations: migrations)
            later.wait(10)
            later.store.finish()
            #expect(later.notices.isEmpty && later.cache.pendingEdits.isEmpty)
        }
        #expect(desk.titles == ["y", "b", "c", "new"] && desk.contents.project.remarks.count == 1)
        #expect(desk.requests.count { $0 != "open" } == 5 && disk.backups.isEmpty)
    }

    @Test func `a record that only an edit needs is still there after a relaunch`() {
        let app = TestOffice(desk: desk, storage: disk, isOnline: false)
        app.send(Rename(id: 9, title: "x"), RecordPush.changed(Ticket(id: 9, title: "closed", isOpen: false)))
        app.store.finish()
        #expect(TestOffice(storage: disk, isOnline: false).cache[Ticket.self, id: 9]?.title == "x")
    }

    @Test func `the server's copy of a create in doubt stays out of the lists after a relaunch`() {
        desk.change { $0.delays["create new"] = .seconds(60) }
        let app = TestOffice(desk: desk, storage: disk)
        app.create("new")
        app.load(OpenTickets())
        app.wait()
        let killed = disk.copy()
        app.wait(60)
        #expect(TestOffice(storage: killed, isOnline: false).open == ["a", "b", "c", "new"])
    }

    @Test func `a file that is cut anywhere keeps each edit that is whole`() throws {
        let whole = try #require(diskWithEdits().data)
        let ends = whole.indices.filter { whole[$0] == UInt8(ascii: "\n") }.suffix(2)
        for length in Array(stride(from: 1, to: whole.count, by: 97)) + ends {
            let disk = MemoryStorage(whole.prefix(length))
            let app = TestOffice(storage: disk, isOnline: false)
            app.send(Delete(id: 3))
            let count = ends.count { $0 <= length } + 1
            #expect(TestOffice(storage: disk.copy(), isOnline: false).cache.pendingEdits.count == count)
        }
    }

    @Test func `a damaged line is set aside and told of, and costs no other`() {
        let disk = diskWithEdits().copy(replacing: "\"type\":\"Rename\"", with: "\"type\":Rename")
        let before = disk.data
        let app = TestOffice(desk: desk, storage: disk)
        app.wait(5)
        #expect(app.notices == ["unreadable"] && app.sent == ["set open"] && disk.backups == [before])
    }

    @Test func `values that do not fit make way for the outbox`() {
        let small = SmallDisk(limit: 1_500)
        let app = TestOffice(desk: Desk(titles: (0..<50).map(String.init)), storage: small)
        app.wait(5)
        app.send(Rename(id: 1, title: "x"))
        app.wait(5)
        #expect(app.desk.titles.first == "x")
    }

    @Test func `a poll that brings nothing new writes nothing`() {
        let small = SmallDisk()
        let app = TestOffice(storage: small, adding: .needs(pollingEvery: .seconds(5)) { _ in OpenTickets() })
        app.wait(2)
        let count = small.saves.withLock { $0.count }
        app.wait(60)
        #expect(app.desk.requests.count > 10 && small.saves.withLock { $0.count } == count)
    }

    @Test func `a slow load does not undo what the server has said meanwhile`() throws {
        struct SlowDisk: PersistenceStorage {
            let location = "slow \(UUID())"
            let data: Data?, clock: TestClock

            func load() async throws -> Data? {
                try await clock.sleep(for: .seconds(5))
                return data
            }
            func save(_ data: Data) {}
        }
        let clock = TestClock()
        let saving = PersistenceMiddleware(
            cache: \Office.server, storage: SlowDisk(data: diskWithEdits().data, clock: clock))
        let store = TestStore(
            initialState: Office(), feature: TestOffice.feature(saving: saving), clock: clock,
            strictness: .relaxed)
        store.dispatch(RemoteCacheEvent.didGoOffline)
        store.dispatch(RecordPush.deleted(Ticket.self, id: 3))
        store.dispatch(Rename(id: 1, title: "later"))
        store.advance(by: .seconds(5))
        #expect(store.state.server[OpenTickets()].value?.map(\.title) == ["later"])
    }

    // MARK: Files of release f6cd0fd

    @Test(arguments: [String.Encoding.utf8, .utf16])
    func `a released cache opens with its values, edits and keys`(encoding: String.Encoding) throws {
        let text = String(decoding: try fixture("f6cd0fd-cache.json"), as: UTF8.self).replacing(
            ",", with: ",\r\n")
        let saving = PersistenceMiddleware(
            cache: \Notebook.words, storage: MemoryStorage(text.data(using: encoding)))
        let app = TestNotebook(.remote(\.words, persistence: saving, account: \.account), account: "ann")
        #expect(
            app.entry.value == ["a", "sent", "x", "é\"y"]
                && app.store.state.words[Words(page: 2)].value == ["b", "z"])
        app.wait(5)
        let keys = app.server.contents.keys.map { $0.uuidString.prefix(8) }
        #expect(keys == ["D824C94F", "EE17B742", "9A8216A8"])
    }

    @Test func `the sample of version 1 of the cache's format opens whole`() throws {
        let app = TestOffice(storage: MemoryStorage(try fixture("sluice-cache-1.jsonl")), isOnline: false)
        #expect(app.open == ["x", "c", "made", "waiting"] && app.notices.isEmpty)
        #expect(
            app.cache.pendingEdits.map { ($0.edit as? any DeskEdit)?.name } == [
                "rename x", "set open", "create waiting",
            ])
        #expect(app.cache[Ticket.self, id: 4]?.title == "made")
    }

    @Test func `a released cache opens in a schema that lists its query`() throws {
        let app = TestOffice(storage: MemoryStorage(try fixture("f6cd0fd-cache.json")), isOnline: false)
        #expect(app.cache[Words()].value == ["a", "sent", "x", "é\"y"] && app.cache.pendingEdits.count == 3)
    }

    @Test func `a migration that was written for a released cache still runs`() throws {
        struct Old: Codable {
            struct Entry: Codable { var query: Words, confirmed: [String], edits: [Pending] }
            struct Pending: Codable { var id: UUID, edit: Write }
            var account: String?, entries: [Entry]
        }
        let migration = PersistenceMigration(from: 1) { (old: Old) in
            var new = old
            new.entries[0].confirmed = ["migrated"]
            new.entries[0].edits[0].edit.word = "X"
            new.entries[0].edits.removeLast()
            return new
        }
        let disk = MemoryStorage(try fixture("f6cd0fd-cache.json"))
        let app = TestOffice(storage: disk, migrations: [migration], isOnline: false)
        #expect(app.cache[Words()].value == ["migrated", "X", "é\"y"])
    }

    @Test func `a released recording gives its final state`() throws {
        struct Recorded: Decodable { let words: RemoteCache<Words> }
        let state = try Recording(data: fixture("f6cd0fd-recording.jsonl")).finalState(as: Recorded.self)
        #expect(state.words[Words()].value == ["a", "sent", "x", "é\"y"])
    }
}
