import Foundation
import Sluice

// A ledger is encoded from its own lists, of which a recorder encodes only the changed rows, and decoded as facts.

private enum LedgerKeys: CodingKey {
    case version, account, now, entries, records, recent, edited, edits, ids, session, lastSuccess, away
}

/// The ledgers of an encoded cache, the live one first.
struct CacheFacts: Decodable {
    fileprivate static let version = 2

    let ledgers: [LedgerFacts]

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: LedgerKeys.self)
        guard let version = try fields.decodeIfPresent(Int.self, forKey: .version) else {
            ledgers = [try ReleasedCache(from: decoder).facts]
            return
        }
        guard version <= Self.version else {
            throw fields.corrupted("A later version of Sluice encoded this cache.")
        }
        let away = try fields.decodeIfPresent([LedgerFacts].self, forKey: .away) ?? []
        ledgers = [try LedgerFacts(from: decoder)] + away
    }
}

extension CacheContents: Codable {
    convenience init(from decoder: any Decoder) throws {
        self.init(ledgers: try CacheFacts(from: decoder).ledgers.map(Ledger.init))
    }

    func encode(to encoder: any Encoder) throws {
        var fields = encoder.container(keyedBy: LedgerKeys.self)
        try fields.encode(CacheFacts.version, forKey: .version)
        try live.encode(into: &fields)
        if !away.isEmpty { try fields.encode(away, forKey: .away) }
    }
}

extension Ledger: Encodable {
    func encode(to encoder: any Encoder) throws {
        var fields = encoder.container(keyedBy: LedgerKeys.self)
        try encode(into: &fields)
    }

    fileprivate func encode(into fields: inout KeyedEncodingContainer<LedgerKeys>) throws {
        try fields.encodeIfPresent(account, forKey: .account)
        try fields.encode(now, forKey: .now)
        try fields.encode(entries, forKey: .entries)
        try fields.encode(slots, forKey: .records)
        try fields.encode(recent, forKey: .recent)
        try fields.encode(edited, forKey: .edited)
        try fields.encode(outbox, forKey: .edits)
        try fields.encode(ids.byLocal, forKey: .ids)
        try fields.encode(session, forKey: .session)
        try fields.encodeIfPresent(lastSuccess, forKey: .lastSuccess)
    }
}

extension LedgerFacts: Decodable {
    /// A value can be fetched again, so one that no longer decodes is left out.
    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: LedgerKeys.self)
        account = try fields.decodeIfPresent(String.self, forKey: .account)
        now = try fields.decodeIfPresent(Stamp.self, forKey: .now) ?? 0
        entries = try fields.decodeReadable(EntryFacts.self, forKey: .entries)
        slots = try fields.decodeReadable(Slot.self, forKey: .records)
        recent = try fields.decodeReadable(RecentRecord.self, forKey: .recent)
        edits = try fields.decodeIfPresent([OutboxItem].self, forKey: .edits) ?? []
        pairs = try fields.decodeReadable(IDPairs.Pair.self, forKey: .ids)
        session = try fields.decodeIfPresent(Ledger.Session.self, forKey: .session) ?? .valid(since: 0)
        lastSuccess = try fields.decodeIfPresent(Stamp.self, forKey: .lastSuccess)
    }
}

// MARK: Entries

private enum EntryKeys: CodingKey {
    case query, status, confirmed, lateEdits, rows, listed, taken
    /// What a view saw. These are for whoever reads a recording, and are never decoded.
    case shown, shownRows
}

extension Entry: Encodable {
    func encode(to encoder: any Encoder) throws {
        var fields = encoder.container(keyedBy: EntryKeys.self)
        let rowKeys = rows?.confirmedKeys ?? []
        try fields.encode(id, forKey: .query)
        try fields.encode(status, forKey: .status)
        if let confirmed { try fields.encode(confirmed, forKey: .confirmed) }
        if !lateEdits.isEmpty { try fields.encode(lateEdits, forKey: .lateEdits) }
        try fields.encodeIfPresent(KeyList(rowKeys), forKey: .rows)
        try fields.encodeIfPresent(KeyList(listed), forKey: .listed)
        try fields.encodeIfPresent(KeyList(Array(taken)), forKey: .taken)
        if !edits.isEmpty, let value = shown.value { try fields.encode(value, forKey: .shown) }
        if let shownKeys = rows?.shownKeys, shownKeys != rowKeys {
            try fields.encode(KeyList(shownKeys), forKey: .shownRows)
        }
    }
}

extension LedgerFacts.EntryFacts: Decodable {
    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: EntryKeys.self)
        query = try fields.decode(Key.self, forKey: .query)
        status = try fields.decode(FetchStatus.self, forKey: .status)
        confirmed = try query.decodeAnswer(from: fields, forKey: .confirmed)
        lateEdits = try fields.decodeIfPresent([EditBody].self, forKey: .lateEdits) ?? []
        rows = try fields.decodeIfPresent(KeyList.self, forKey: .rows)?.keys ?? []
        listed = try fields.decodeIfPresent(KeyList.self, forKey: .listed)?.keys ?? []
        taken = try fields.decodeIfPresent(KeyList.self, forKey: .taken)?.keys ?? []
    }
}

// MARK: Records

private enum SlotKeys: CodingKey {
    case id, record, stamps, withheld
}

extension Slot: Codable {
    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: SlotKeys.self)
        record = try fields.decodeIfPresent(AnyRecord.self, forKey: .record)?.record
        id = try record?.key ?? fields.decode(Key.self, forKey: .id)
        stamps = try fields.decode(Stamps.self, forKey: .stamps)
        withheld = try fields.decodeIfPresent(AnyRecord.self, forKey: .withheld)
    }

    func encode(to encoder: any Encoder) throws {
        var fields = encoder.container(keyedBy: SlotKeys.self)
        if record == nil { try fields.encode(id, forKey: .id) }
        try fields.encodeIfPresent(record.map(AnyRecord.init), forKey: .record)
        try fields.encode(stamps, forKey: .stamps)
        try fields.encodeIfPresent(withheld, forKey: .withheld)
    }
}

extension EditedRecord: Encodable {
    func encode(to encoder: any Encoder) throws {
        var fields = encoder.container(keyedBy: SlotKeys.self)
        try fields.encode(id, forKey: .id)
        try fields.encodeIfPresent(record.map(AnyRecord.init), forKey: .record)
    }
}

// MARK: Edits

extension OutboxItem: Codable {
    private enum CodingKeys: CodingKey {
        case id, edit, life, records, creates, originals, startsFromEmpty
    }

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        self.init(
            id: try fields.decode(UUID.self, forKey: .id),
            stored: try fields.decode(EditBody.self, forKey: .edit),
            life: try? fields.decode(EditLife.self, forKey: .life))
        records = (try? fields.decode(KeyList.self, forKey: .records))?.keys ?? []
        creates = (try? fields.decode(KeyList.self, forKey: .creates))?.keys ?? []
        originals = (try? fields.decodeReadable(AnyRecord.self, forKey: .originals)) ?? []
        startsFromEmpty = (try? fields.decode(Bool.self, forKey: .startsFromEmpty)) ?? false
    }

    init(id: UUID, stored body: EditBody, life: EditLife?) {
        self.init(id: id, body: body, life: life ?? EditLife(holdingReads: body.plain != nil))
        guard body.unreadable != nil else { return }
        self.life.markUnreadable(
            because: .failure("The stored edit cannot be read: its type has changed, or it held a secret."))
    }

    func encode(to encoder: any Encoder) throws {
        var fields = encoder.container(keyedBy: CodingKeys.self)
        try fields.encode(id, forKey: .id)
        try fields.encode(body, forKey: .edit)
        try fields.encode(life, forKey: .life)
        try fields.encodeIfPresent(KeyList(records), forKey: .records)
        try fields.encodeIfPresent(KeyList(creates), forKey: .creates)
        if !originals.isEmpty { try fields.encode(originals, forKey: .originals) }
        if startsFromEmpty { try fields.encode(true, forKey: .startsFromEmpty) }
    }
}
