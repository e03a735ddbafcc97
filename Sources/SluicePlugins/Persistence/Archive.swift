import Foundation
import Sluice

/// A storage that holds a typed value. It does the encoding, off the store's actor, and makes one call at a time.
actor Archive<Part: Codable & Sendable> {
    let location: String
    private let storage: any PersistenceStorage
    private let format: SavedFormat<Part>
    /// Whether the storage has given its bytes, and has not been closed since.
    private(set) var isOpen = false
    private var isClosed = false
    /// What the storage held when it was opened, until the first write.
    private var loaded: Data?
    private var isBusy = false
    private var waiting: [CheckedContinuation<Void, Never>] = []

    init(storage: any PersistenceStorage, migrations: [PersistenceMigration]) {
        location = storage.location
        self.storage = storage
        format = SavedFormat(location: location, migrations: migrations)
    }

    /// The saved value, or nil if there is none.
    func read() async throws(PersistenceError) -> Part? {
        await takeTurn()
        defer { endTurn() }
        // A load that the store's end overtook would take a lock that nothing is left to give up.
        guard !isClosed else {
            throw PersistenceError(.unreadable, at: location, reason: "it has been closed")
        }
        if !isOpen {
            do { loaded = try await storage.load() } catch { throw failure(.unreadable, error) }
            isOpen = true
        }
        return try format.decode(loaded ?? Data())
    }

    /// Asks for the value only when its turn has come, so that an older one can never follow a newer one.
    func write(
        _ unsaved: @Sendable () -> (value: Part, edits: Int)?, didWrite: @Sendable (_ edits: Int) -> Void
    ) async throws(PersistenceError) {
        await takeTurn()
        defer { endTurn() }
        guard let (value, edits) = unsaved() else { return }
        guard isOpen else { throw PersistenceError(.saveFailed, at: location, reason: "it has been closed") }
        loaded = nil
        let data = try format.encode(value)
        do { try await storage.save(data) } catch { throw failure(.saveFailed, error) }
        didWrite(edits)
    }

    func close() async {
        await takeTurn()
        defer { endTurn() }
        if isOpen { await storage.close() }
        (isOpen, isClosed, loaded) = (false, true, nil)
    }

    private func failure(_ kind: PersistenceError.Kind, _ error: any Error) -> PersistenceError {
        if let own = error as? PersistenceError {
            return PersistenceError(own.kind, at: location, reason: own.reason)
        }
        let isWorded =
            error is any LocalizedError || type(of: error) is NSError.Type || error is any CustomNSError
        let reason = isWorded ? error.localizedDescription : "the storage threw \(MessageName(of: error))"
        return PersistenceError(kind, at: location, reason: reason)
    }

    // An actor lets other calls in at every `await`, which is just when a storage must be left alone.
    private func takeTurn() async {
        if isBusy { await withCheckedContinuation { waiting.append($0) } }
        isBusy = true
    }

    private func endTurn() {
        if waiting.isEmpty { isBusy = false } else { waiting.removeFirst().resume() }
    }
}
