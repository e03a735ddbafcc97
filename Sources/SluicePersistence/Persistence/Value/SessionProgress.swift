import Foundation
import Sluice

/// How far a ``PersistenceSession`` has come with its load, and how much of what it was told is in the storage.
struct SessionProgress<Part: Codable & Equatable & Sendable> {
    enum Phase: Equatable {
        case reading
        /// The load's action is on its way to the middleware.
        case sending
        /// The action is on its way from there to the reducer.
        case reducing
        /// The only phase in which a value is saved.
        case loaded
        case refused(PersistenceError)
    }

    /// What the storage holds, as far as it takes to tell whether a save would change it.
    enum Stored {
        case loaded(Part)
        case written(Data)
        case unknown
    }

    var newest: Part
    var phase = Phase.reading
    var stored = Stored.unknown
    /// Whether the storage's data is known to leave out a secret.
    var hasMask = false
    /// Whether the value that is being loaded has yet to be written: a new row's, or a migrated one.
    var needsFirstSave = false
    /// The saved value, if an early edit has replaced some of it, until it is handed over for a backup.
    var displaced: Part?
    var isSaveScheduled = false
    /// Why the storage could not load. Unlike a refusal, it may pass.
    var loadFailure: PersistenceError?

    private var edits = 0
    /// The edits that a save has begun to write, and those that one has written.
    private var takenEdits = 0
    private var savedEdits = 0
    private var deletions = 0
    private var finishedDeletions = 0

    init(initial: Part) { newest = initial }

    var wasEdited: Bool { edits > 0 }
    var wasDeleted: Bool { deletions > 0 }
    var hasUnsavedEdits: Bool { savedEdits < edits }
    /// Whether a save is still to begin, and so will take any further change with it.
    var hasUntakenEdits: Bool { takenEdits < edits }
    var needsSave: Bool { phase == .loaded && hasUnsavedEdits }
    var needsDeletion: Bool { finishedDeletions < deletions }

    mutating func noteEdit() { edits += 1 }

    /// Edits so far are deleted with the data, so they no longer need saving.
    mutating func noteDeletion() {
        deletions += 1
        forgetEdits()
        needsFirstSave = false
        displaced = nil
    }

    mutating func beginSaving(_ value: Part, isUnsaved: Bool) {
        phase = .loaded
        newest = value
        loadFailure = nil
        forgetEdits()
        if isUnsaved || needsFirstSave { noteEdit() }
    }

    private mutating func forgetEdits() {
        takenEdits = edits
        savedEdits = edits
    }

    /// Returns how things stand as a write begins, which later tells how much that write has done.
    mutating func takeWork() -> Self {
        if needsSave { takenEdits = edits }
        defer { displaced = nil }
        return self
    }

    mutating func finishDeletion(of work: Self) {
        finishedDeletions = work.deletions
        stored = .unknown
    }

    mutating func finishSave(of work: Self) { savedEdits = max(savedEdits, work.edits) }
}
