import Foundation
import Sluice
import SluicePersistence
import SluiceSupport

/// Turns the bytes of a cache's file into a cache. It reads all that it can, and says what it could not.
struct JournalReader {
    struct Result: Sendable {
        var contents = CacheContents()
        var launch = 0
        /// Whether lines can be added to the file as it is.
        var isAppendable = false
        /// Why a part was not read, if that part may have held an edit.
        var damage: String?
    }

    private struct StoredEdit: Identifiable {
        let id: String
        var account: String?
        var item: JSON
        /// Each launch has stamps of its own, and only those of the one that saved the values can be compared with them.
        var isFromLaterLaunch = false
        var lifeBesideValues: JSON?
    }

    private let location: String
    private let migrations: [PersistenceMigration]
    private var result = Result()
    private var schema: Int
    private var values: Data?
    private var launchOfValues = 0
    private var edits = IdentifiedList<StoredEdit>()
    /// The pairs of ids, and the marks of confirmed edits.
    private var otherLines: [Data] = []

    static func schema(after migrations: [PersistenceMigration]) -> Int {
        min(migrations.map(\.version).max() ?? 0, .max - 1) + 1
    }

    /// Throws only for a file that a later version wrote, which must be left as it is.
    static func read(_ data: Data, _ settings: CacheFile.Settings) throws(PersistenceError) -> Result {
        var reader = JournalReader(
            location: settings.storage.location, migrations: settings.migrations,
            schema: schema(after: settings.migrations))
        // A kill can cut the last line in the middle of a character.
        let text =
            data.first == UInt8(ascii: "{") && !data.prefix(2).contains(0) ? nil : try? String(text: data)
        try reader.split(text.map { Data($0.utf8) } ?? data)
        if text != nil { reader.result.isAppendable = false }
        return Catalog.$decoding.withValue(settings.catalog) {
            reader.migrate()
            reader.decode()
            return reader.result
        }
    }

    // MARK: Splitting

    private mutating func split(_ data: Data) throws(PersistenceError) {
        let lines = data.split(separator: UInt8(ascii: "\n")).filter { !$0.allSatisfy(" \t\r".utf8.contains) }
        guard let first = lines.first else { return }
        let header = try? JSON(parsing: first)
        if let header, header["format"]?.string == JournalHeader.name {
            try takeVersions(from: header, readingUpTo: JournalHeader.currentVersion)
            launchOfValues = header["launch"]?.integer(Int.self) ?? 0
            result.launch = launchOfValues
            result.isAppendable = data.last == UInt8(ascii: "\n")
        } else if let document = lines.count == 1 ? header : try? JSON(parsing: data) {
            return try splitReleased(document)
        } else {
            result.damage = "its first line is damaged"
        }
        for (index, line) in zip(2..., lines.dropFirst()) {
            // The values are decoded later, and only once. They come second, unless that line has been lost.
            if index == 2, line.prefix(12).starts(with: #"{"version""#.utf8) || !take(line) {
                values = Data(line)
            } else if index > 2, !take(line), index < lines.count || result.isAppendable {
                result.damage = "line \(index) is damaged"
            }
        }
        if result.damage != nil { result.isAppendable = false }
    }

    private mutating func takeVersions(from header: JSON, readingUpTo known: Int) throws(PersistenceError) {
        let current = schema
        guard let version = header["version"]?.integer(Int.self),
            let written = header["schema"]?.integer(Int.self)
        else {
            result.damage = "it does not give its versions"
            return
        }
        guard version <= known, written <= current else {
            let reason =
                version > known
                ? "it has format version \(version), and this version of Sluice reads only up to \(known)"
                : "it has schema version \(written), and this app reads only up to \(current)"
            throw PersistenceError(.newerVersion, at: location, reason: reason)
        }
        schema = max(written, 0)
    }

    /// Returns whether it is a line of the outbox.
    private mutating func take(_ line: Data) -> Bool {
        guard let json = try? JSON(parsing: line) else { return false }
        if let item = json["edit"], let id = item["id"]?.string {
            let launch = json["launch"]?.integer(Int.self) ?? 0
            edits[id: id] = StoredEdit(
                id: id, account: json["account"]?.string, item: item,
                isFromLaterLaunch: launch > launchOfValues,
                lifeBesideValues: launch > launchOfValues ? edits[id: id]?.lifeBesideValues : item["life"])
            result.launch = max(result.launch, launch)
        } else if let id = json["removed"]?.string {
            edits.remove(id: id)
        } else if json["pair"] != nil || json["confirmed"] != nil {
            otherLines.append(Data(line))
        } else {
            return false
        }
        return true
    }

    /// A file from before the journal is one `sluice-state` document.
    private mutating func splitReleased(_ document: JSON) throws(PersistenceError) {
        var value = document
        if document["format"]?.string == "sluice-state", let saved = document["value"] {
            try takeVersions(from: document, readingUpTo: 1)
            value = saved
        } else if migrations.contains(where: { $0.version == 0 }) {
            schema = 0
        } else {
            result.damage = "it is not a saved cache"
            return
        }
        values = Data(value.bytes)
        takeEdits(in: value)
    }

    /// Adds or replaces the edits that an encoded cache holds. Those that it lacks stay, so no migration can drop one.
    private mutating func takeEdits(in cache: JSON) {
        let released = (cache["entries"]?.array ?? []).flatMap { $0["edits"]?.array ?? [] }.map {
            edit -> JSON in
            ["id": edit["id"] ?? .null, "edit": ["type": "", "value": edit["edit"] ?? .null]]
        }
        for item in released + (cache["edits"]?.array ?? []) {
            guard let id = item["id"]?.string else {
                result.damage = "an edit has no id"
                continue
            }
            edits[id: id] = StoredEdit(
                id: id, account: edits[id: id]?.account ?? cache["account"]?.string, item: item)
        }
    }

    // MARK: Migrating and decoding

    private mutating func migrate() {
        let versions = Set(migrations.map(\.version)).filter { $0 >= schema }.sorted()
        if !versions.isEmpty { result.isAppendable = false }
        for version in versions {
            if version != schema { values = nil }
            schema = version + 1
            let steps = migrations.filter { $0.version == version }
            for step in steps where step.editNames == nil {
                values = values.flatMap { try? step.step($0, nil) }
                if let cache = values.flatMap({ try? JSON(parsing: $0) }) { takeEdits(in: cache) }
            }
            for index in edits.indices {
                guard let old = edits[index].item["edit"],
                    let new = steps.lazy.compactMap({ $0.migrate(edit: old) }).first
                else { continue }
                let others = edits[index].item.members?.filter { $0.key != "edit" } ?? []
                edits[index].item = .object(others + [JSON.Member("edit", new)])
            }
        }
    }

    private mutating func decode() {
        let decoder = JSONDecoder.readingEveryNumber()
        // As facts, since a ledger made without its edits would drop the records that only they need.
        let saved = values.flatMap { try? decoder.decode(CacheFacts.self, from: $0) }
        if saved == nil && values != nil && edits.isEmpty && !result.isAppendable {
            result.damage = result.damage ?? "its values cannot be read"
        }
        var ledgers = saved?.ledgers ?? []
        for index in ledgers.indices { ledgers[index].edits = [] }
        func change(_ account: String?, _ body: (inout LedgerFacts) -> Void) {
            if !ledgers.contains(where: { $0.account == account }) {
                ledgers.append(LedgerFacts(account: account))
            }
            for index in ledgers.indices where ledgers[index].account == account { body(&ledgers[index]) }
        }

        for stored in edits {
            guard var item = try? decoder.decode(OutboxItem.self, from: Data(stored.item.bytes)) else {
                result.damage = "an edit is damaged"
                result.isAppendable = false
                continue
            }
            change(stored.account) {
                if stored.isFromLaterLaunch {
                    let life = stored.lifeBesideValues.flatMap {
                        try? decoder.decode(EditLife.self, from: Data($0.bytes))
                    }
                    item.life.moveDoubt(to: life?.doubtBegan ?? $0.now &+ 1)
                }
                $0.edits.append(item)
                $0.now = max($0.now, item.life.began ?? 0, item.life.doubtBegan ?? 0)
            }
        }
        let lines = otherLines.compactMap { line in
            (try? decoder.decode(JournalLine.self, from: line))
                ?? (try? decoder.decode(BareMark.self, from: line)).map {
                    JournalLine(account: $0.account, confirmed: $0.confirmed)
                }
        }
        for line in lines { change(line.account) { _ in } }
        let whole = ledgers.map { facts in
            Ledger(facts, finishing: lines.filter { $0.account == facts.account })
        }
        result.contents = CacheContents(ledgers: whole)
    }

    /// The mark of a confirmed edit whose reply no longer decodes.
    private struct BareMark: Decodable {
        let account: String?
        let confirmed: UUID
    }
}

extension Ledger {
    /// Applies the edits that were confirmed after the values were saved.
    fileprivate init(_ facts: LedgerFacts, finishing lines: [JournalLine]) {
        let marks = lines.filter { $0.confirmed != nil }
        let pairs = lines.compactMap(\.pair)
        // A pair that a mark brings is left to that mark, which also merges what came under the server's id.
        let brought = Set(marks.flatMap { $0.reply?.kept.compactMap(\.localID) ?? [] })
        var facts = facts
        facts.pairs += pairs.filter { !brought.contains($0.id) }
        self.init(facts)
        for mark in marks {
            guard let id = mark.confirmed else { continue }
            step { $0.confirm(id, reply: mark.reply ?? Reply()) }
        }
        for pair in pairs { ids.add(local: pair.id, server: pair.other) }
        guard !marks.isEmpty else { return }
        // Their tags were invalidated too, which nothing has stored.
        for key in entries.map(\.id) { updateEntry(key) { $0.status.invalidate(.now) } }
    }
}
