import Foundation
import Sluice
import SluiceSupport

/// The action that puts the saved value into the state. It is sent once, also when nothing has been saved yet.
public struct PersistenceLoad<Part: Codable & Equatable & Sendable>: ActionProtocol, Equatable, Codable {
    /// Which part of the state it is for, such as `App.settings`.
    public let part: String
    /// The new value of the part.
    public let value: Part
    var mark: LineMark?

    private enum CodingKeys: CodingKey {
        case part, value
    }

    /// Whether both put the same value into the same part.
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.part == rhs.part && lhs.value == rhs.value }
}

extension PersistenceLoad: CustomReflectable {
    /// Shows the part and the value.
    public var customMirror: Mirror {
        Mirror(self, children: ["part": part, "value": value], displayStyle: .struct)
    }
}

/// Why something was not loaded or saved. It is sent as an action; if nothing takes it, the store reports an issue.
///
/// Its text names files, fields and types, and never shows a value, a dictionary key, or the location of a row.
public struct PersistenceError: ActionProtocol, LocalizedError, Hashable, Codable, CustomStringConvertible {
    /// What went wrong. Later releases may add kinds.
    public struct Kind: RawRepresentable, Hashable, Codable, Sendable, CustomStringConvertible {
        /// The name of the kind.
        public let rawValue: String

        /// Creates the kind with this name.
        public init(rawValue: String) { self.rawValue = rawValue }

        /// The name of the kind.
        public var description: String { rawValue }

        /// The storage cannot be read, and is tried again. Or its data is damaged or does not fit the type, and then it
        /// is set aside as a ``PersistenceError/backup``, and saving goes on.
        public static let unreadable = Kind(rawValue: "unreadable")
        /// A later version of the app or of Sluice wrote the data. It stays as it is, and saves go to a spare.
        public static let newerVersion = Kind(rawValue: "newerVersion")
        /// A migration is missing or has failed. The data is set aside, and saving goes on.
        public static let migrationFailed = Kind(rawValue: "migrationFailed")
        /// Another process or store has the storage open. Nothing is saved until a load succeeds.
        public static let inUse = Kind(rawValue: "inUse")
        /// No store has the middleware, or other middleware stopped the load. Nothing will be saved.
        public static let misconfigured = Kind(rawValue: "misconfigured")
        /// An edit made during the load, or a new row, took the place of something saved, which is now in a backup.
        public static let editDisplaced = Kind(rawValue: "editDisplaced")
        /// The storage held something that the type does not read, or that something else wrote. It is now in a backup.
        public static let dataDropped = Kind(rawValue: "dataDropped")
        /// A save failed, and the storage has what it had before. It will be tried again.
        public static let saveFailed = Kind(rawValue: "saveFailed")
    }

    /// What went wrong.
    public let kind: Kind
    /// The ``PersistenceStorage/location`` of the storage.
    public let location: String
    /// The cause, in words.
    public let reason: String
    /// Where the storage has kept the data that this is about, if it has.
    public private(set) var backup: String?
    var rowPart: String?

    /// Creates an error, for a storage of your own to throw.
    public init(_ kind: Kind, at location: String, reason: String) {
        self.kind = kind
        self.location = location
        self.reason = reason
    }

    /// The location and the cause, on one line.
    public var description: String {
        let verbs: [Kind: String] = [
            .saveFailed: "Cannot save", .editDisplaced: "Saving", .dataDropped: "Saving",
        ]
        let place = rowPart.map { "one row's \($0)" } ?? location
        let outcome = backup.map { "; it is kept in \(rowPart == nil ? $0 : "a backup")" } ?? ""
        return "\(verbs[kind] ?? "Cannot load") \(place): \(reason)\(outcome)".escapingControls
    }

    /// The same as ``description``.
    public var errorDescription: String? { description }

    func naming(backup: String?) -> PersistenceError {
        var copy = self
        copy.backup = backup
        return copy
    }
}

/// Brings a warning for the app's developer to the store's actor, where it becomes an issue.
struct SecretWasLeftOut: ActionProtocol, Codable, CustomStringConvertible {
    let part: String

    var description: String {
        """
        A Secret in \(part) is not saved, and will load as its initial value. Keep it in a storage of your own, such as \
        the keychain, or pass keepsSecrets: true to FileStorage to write it unencrypted.
        """
    }
}

/// The action that says that a load or a save has succeeded after one had failed. The app is free to ignore it.
public struct PersistenceRecovery: ActionProtocol, Hashable, Codable {
    /// The ``PersistenceStorage/location`` of the storage.
    public let location: String

    /// Creates the action, for a test to compare.
    public init(location: String) { self.location = location }
}
