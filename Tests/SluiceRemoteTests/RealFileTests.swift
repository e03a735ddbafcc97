import Foundation
import Sluice
import SluicePersistence
import SluiceRemote
import Testing

/// A cache in a file on disk, which has a limit of size and can be changed by something else.
@MainActor final class RealFileTests {
    private typealias Saving = PersistenceMiddleware<Office, RemoteCache<Tracker>>

    private let folder = FileManager.default.temporaryDirectory.appending(path: "cache-\(UUID())")
    private var file: URL { folder.appending(path: "cache") }

    deinit { try? FileManager.default.removeItem(at: folder) }

    private func launchOffline() async throws -> (store: Store<Office>, saving: Saving) {
        let saving = Saving(cache: \.server, storage: FileStorage(file))
        let store = Store(initialState: Office(), feature: TestOffice.feature(saving: saving))
        store.dispatch(RemoteCacheEvent.didGoOffline)
        try await saving.waitUntilLoaded()
        return (store, saving)
    }

    @Test func `an edit that would make the file too large to read is refused, and the others are kept`()
        async throws
    {
        let large = String(repeating: "x", count: 11 << 20)
        do {
            let (store, saving) = try await launchOffline()
            for id: Ticket.ID in [1, 2, 3] { store.dispatch(Rename(id: id, title: large)) }
            store.dispatch(Rename(id: 4, title: "small"))
            try await saving.flush()
            #expect(
                store.state.notices == [
                    "The edit cannot be stored: the edits that wait would pass the limit of 32 MiB."
                ])
        }
        let (store, _) = try await launchOffline()
        #expect(store.state.server.pendingEdits.map { ($0.edit as? Rename)?.id } == [1, 2, 4])
    }

    @Test func `a change that something else made is kept in a backup, and the app is told`() async throws {
        let (store, saving) = try await launchOffline()
        store.dispatch(Rename(id: 1, title: "first"))
        try await saving.flush()
        let changed = try Data(contentsOf: file) + Data("\n".utf8)
        try changed.write(to: file)

        store.dispatch(Rename(id: 2, title: "second"))
        try await saving.flush()
        await store.inbox.dispatchAndWait(RemoteCacheEvent.didGoOffline)
        #expect(store.state.notices == ["dataDropped"])
        #expect(try await FileStorage(file).loadBackups() == [changed])
        #expect(try String(contentsOf: file, encoding: .utf8).contains("second"))
    }

    @Test func `a later version's file that arrives while the app runs stays as it is`() async throws {
        let (store, saving) = try await launchOffline()
        store.dispatch(Rename(id: 1, title: "first"))
        try await saving.flush()
        let newer = Data((#"{"format":"sluice-cache","version":1,"schema":2}"# + "\n").utf8)
        try newer.write(to: file)

        store.dispatch(Rename(id: 2, title: "second"))
        try await saving.flush()
        #expect(try Data(contentsOf: file) == newer)
        let spare = String(decoding: try await FileStorage(file).loadBackups().last ?? Data(), as: UTF8.self)
        #expect(spare.contains("first") && spare.contains("second"))

        #expect(try await saving.startAfresh().count == 1)
        #expect(try String(contentsOf: file, encoding: .utf8).contains("second"))
        #expect(try await FileStorage(file).loadBackups() == [newer])
    }
}
