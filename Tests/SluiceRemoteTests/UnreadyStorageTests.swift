import Foundation
import Sluice
import SluicePersistence
import SluiceRemote
import SluiceTesting
import Testing

/// What happens while a cache's storage, or its spare, cannot be read.
struct UnreadyStorageTests {
    private let desk = Desk(titles: ["private"])

    /// Ann's disk, with her ticket and an edit of it that waits.
    private func diskWithEdit() -> MemoryStorage {
        let disk = MemoryStorage()
        let app = TestOffice(desk: desk, storage: disk)
        app.wait()
        app.send(RemoteCacheEvent.didGoOffline, Rename(id: 1, title: "waiting"))
        app.store.finish()
        return disk
    }

    @Test(arguments: [false, true])
    func `what leaves before the load is gone from the file, even if the app ends first`(erases: Bool) {
        let disk = ShutDisk(diskWithEdit())
        disk.shut(true)
        let app = TestOffice(desk: desk, storage: disk, isOnline: false)
        app.change(.signIn(nil))
        if erases { app.send(RemoteCacheEvent.erase(account: "ann")) }
        disk.shut(false)
        app.store.finish(allowingRunningEffects: true)
        #expect(!disk.contents.text.contains("private"))
        #expect(disk.contents.text.contains("waiting") == !erases)
    }

    @Test func `an erasure before the load takes the saved edits, and not those made after it`() {
        let disk = ShutDisk(diskWithEdit())
        disk.shut(true)
        let app = TestOffice(desk: desk, storage: disk)
        app.send(RemoteCacheEvent.erase(account: "ann"), Rename(id: 1, title: "later"))
        disk.shut(false)
        app.wait(60)
        #expect(app.sent == ["rename later"] && app.cache.pendingEdits.isEmpty)
    }

    @Test func `a record that was deleted while the storage was shut does not come back with the load`() {
        let disk = ShutDisk(diskWithEdit())
        disk.shut(true)
        let app = TestOffice(desk: desk, storage: disk, isOnline: false)
        app.send(RecordPush.deleted(Ticket.self, id: 1))
        disk.shut(false)
        app.wait(60)
        #expect(app.open == [] && app.cache.pendingEdits.count == 1)
    }

    @Test func `a spare that cannot be read holds up the load, so that its edits are not passed over`() {
        let spare = ShutDisk(diskWithEdit())
        spare.shut(true)
        let app = TestOffice(desk: desk, storage: ShutDisk(MemoryStorage(), spare: spare))
        #expect(app.notices == ["unreadable"])
        spare.shut(false)
        app.wait(60)
        #expect(app.sent == ["rename waiting"] && spare.contents.text.isEmpty)
    }
}
