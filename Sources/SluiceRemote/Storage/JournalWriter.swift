import Foundation
import SluicePersistence

/// Turns a cache into the bytes of its file.
struct JournalWriter {
    /// A file of more than 64 MiB is refused. Values make way long before that, so that edits can still be appended.
    private static let largestWithValues = 48 << 20
    /// The most that the waiting edits may take, in bytes.
    static let largestOutbox = 32 << 20

    let header: JournalHeader
    let keepsSecrets: Bool

    func bytes(of lines: [JournalLine]) -> Data {
        var data = Data()
        for var line in lines {
            if line.edit != nil { line.launch = header.launch }
            // An edit is checked when it is made. A reply that cannot be encoded must not cost the mark.
            let reduced = JournalLine(account: line.account, confirmed: line.confirmed)
            data += (try? encode(line)) ?? (try? encode(reduced)) ?? Data()
            data.append(UInt8(ascii: "\n"))
        }
        return data
    }

    /// The whole file: the header, the values, and then the outbox.
    func bytes(of contents: CacheContents, withValues: Bool) -> Data {
        var outbox = outbox(of: contents)
        if outbox.count > Self.largestWithValues {
            // The records that edits were made on are added later, and so can take the outbox past its limit.
            outbox = self.outbox(of: CacheContents(ledgers: contents.ledgers.compactMap(\.withoutValues)))
        }
        var values = withValues ? encodeValues(of: contents) : nil
        if values.map({ $0.count + outbox.count > Self.largestWithValues }) ?? true {
            values = try? encode(CacheContents(live: Ledger(account: contents.live.account)))
        }
        let newline = Data("\n".utf8)
        let head = (try? encode(header)) ?? Data()
        return [head, newline, values ?? Data(), newline, outbox].reduce(Data(), +)
    }

    func outbox(of contents: CacheContents) -> Data {
        let lines = contents.ledgers.flatMap { ledger in
            ledger.ids.byLocal.map { JournalLine(account: ledger.account, pair: $0) }
                + ledger.outbox.map { JournalLine(account: ledger.account, edit: $0) }
        }
        return bytes(of: lines)
    }

    /// One value that cannot be encoded is left out, and takes no other with it.
    private func encodeValues(of contents: CacheContents) -> Data? {
        let ledgers = contents.ledgers.map(\.withoutOutbox)
        if let data = try? encode(CacheContents(ledgers: ledgers)) { return data }
        var live = ledgers[0]
        for entry in live.entries where (try? encode(entry)) == nil { live.entries[id: entry.id] = nil }
        live.slots.removeAll { (try? encode($0)) == nil }
        return try? encode(CacheContents(live: live))
    }

    private func encode(_ value: some Encodable) throws -> Data {
        try ValueCoding.encode(value, keepsSecrets: keepsSecrets)
    }
}

extension Ledger {
    /// What is saved as its values. It is good for encoding alone.
    fileprivate var withoutOutbox: Ledger {
        var values = self
        values.outbox = Table()
        values.edited = []
        values.ids = IDPairs()
        for var entry in entries where !entry.edits.isEmpty {
            entry.forgetEdits()
            values.entries[id: entry.id] = entry
        }
        return values
    }
}
