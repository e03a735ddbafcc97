import Foundation
import Sluice
import SluicePersistence
import SluiceSupport

/// The saves of one cache, as the store's actor sees them.
final class StorageWork {
    /// How many caches have made keys for each location in this process.
    private static let launches = Locked<[String: Int]>([:])
    /// More than an edit's line holds besides the edit.
    private static let lineOverhead = 1_024

    let file: CacheFile
    let delay: Duration
    var saveTimer: EffectHandle?
    var isSaving = false
    private let sessions: SessionList
    private let number: Int
    private var launch: Int?
    /// How many bytes the outbox can surely still take. It is measured only when that runs out.
    private var room = 0

    init(_ file: CacheFile, in sessions: SessionList, delay: Duration) {
        self.file = file
        self.sessions = sessions
        self.delay = delay
        number = sessions.add(file)
    }

    var location: String { file.storage.place.location }

    func finishLoading() {
        file.beginFollowing()
        room = 0
    }

    /// Nil if a new edit can be stored, and room for it has then been set aside.
    func reasonNotToStore(_ edit: any OutboxEdit, in contents: CacheContents) -> String? {
        let size: Int
        do { size = try ValueCoding.encode(edit).count + Self.lineOverhead } catch {
            return ValueCoding.reason(for: error)
        }
        if size > room { room = JournalWriter.largestOutbox - file.writer.outbox(of: contents).count }
        guard size <= room else {
            return "the edits that wait would pass the limit of \(JournalWriter.largestOutbox >> 20) MiB"
        }
        room -= size
        return nil
    }

    /// A test's UUIDs count from one in every launch, so the number of the launch goes into bytes that they leave empty.
    func distinguishing(_ id: UUID) -> UUID {
        var bytes = id.uuid
        guard bytes.8 == 0, bytes.9 == 0 else { return id }
        let number = Self.launches.withLock { launches in
            let number = max(launch ?? launches[location].map { $0 + 1 } ?? 0, file.launch)
            launches[location] = number
            return number
        }
        launch = number
        bytes.8 = UInt8(truncatingIfNeeded: number >> 8)
        bytes.9 = UInt8(truncatingIfNeeded: number)
        return UUID(uuid: bytes)
    }

    /// Its edits wait in the storage for the next cache to open it.
    func close(hasAccounts: Bool) -> CacheGroup.Remains {
        sessions.end(number)
        return CacheGroup.Remains(location: location) { [sessions, settings = file.settings] account in
            guard hasAccounts == (account != nil) else { return }
            let file = CacheFile(settings)
            file.note(Departures(erasedAccounts: [account]))
            file.note(CacheContents(), urgency: .erase)
            sessions.addAndEnd(file)
        }
    }
}
