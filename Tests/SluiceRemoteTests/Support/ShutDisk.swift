import Foundation
import SluicePersistence
import SluiceRemote
import Synchronization

/// A storage that fails to load while it is shut.
final class ShutDisk: PersistenceStorage {
    let contents: MemoryStorage
    let spare: ShutDisk?
    let isShut = Atomic(false)

    init(_ contents: MemoryStorage, spare: ShutDisk? = nil) {
        self.contents = contents
        self.spare = spare
    }

    var location: String { contents.location }

    func shut(_ newValue: Bool) { isShut.store(newValue, ordering: .relaxed) }

    func load() throws -> Data? {
        if isShut.load(ordering: .relaxed) { throw RemoteError.failure("it is shut") }
        return contents.data
    }

    func save(_ data: Data) { contents.save(data) }
    func makeSpare() -> (any PersistenceStorage)? { spare }
    func loadBackups() async -> [Data] { [spare?.contents.data].compactMap(\.self) }
}
