import Sluice

/// All that a list must know of one record in order to place it. It is an object, because every filter is given it.
final class RecordRow {
    let key: Key
    let record: (any RemoteRecord)?
    let stamps: Slot.Stamps?
    let holders: [Key]
    /// What pending edits make of it, if any writes it.
    let edited: EditedRecord?
    /// Whether it may be the server's copy of a record whose creation is in doubt.
    let mayBeTwin: Bool

    init(key: Key, slot: Slot?, edited: EditedRecord?, mayBeTwin: Bool) {
        self.key = key
        record = slot?.record
        stamps = slot?.stamps
        holders = slot?.holders ?? []
        self.edited = edited
        self.mayBeTwin = mayBeTwin
    }
}

/// Records of one type that have changed together. They are cast to that type once, however many filters judge them.
final class RecordBatch {
    var rows: [RecordRow] = []
    private var typed: Any?

    func confirmed<Record>(as _: Record.Type) -> [Record?] {
        if let typed = typed as? [Record?] { return typed }
        let records = rows.map { $0.record as? Record }
        typed = records
        return records
    }
}

/// What became of one row.
struct RowChange {
    enum Membership {
        case same, joined, left
    }

    var confirmed = Membership.same
    var isShownDifferently = false
}

/// The rows of one query, both as the server confirmed them and as they are shown.
protocol RecordList: Sendable {
    var recordType: Any.Type { get }
    var isFilter: Bool { get }
    var holdsOne: Bool { get }
    var isEmpty: Bool { get }
    var confirmedKeys: [Key] { get }
    var shownKeys: [Key] { get }
    /// An `IdentifiedList` of the record type.
    var shownRows: any Sendable { get }

    func records(in answer: AnyValue) -> [any RemoteRecord]
    /// Nil if there is nothing to show: no row, and no answer that says so.
    func value(confirmed isConfirmed: Bool, page: AnyValue?, hasAnswer: Bool) -> AnyValue?
    func lists(_ key: Key) -> Bool
    func shows(_ key: Key) -> Bool
    func showsSame(as other: any RecordList) -> Bool
    func hasSameIDs(as other: any RecordList) -> Bool
    /// The rows that have gone, and those that have come or moved, in rising order of their places.
    func idChanges<ID>(since old: any RecordList, as _: ID.Type) -> (removed: [ID], placed: [(ID, Int)])
    /// The rows of a batch that it holds, shows, or might take in.
    func rows(in batch: RecordBatch, concerning entry: Key, mayHaveBeenEdited: Bool) -> [RecordRow]
    /// The edited records that it shows, or would take in.
    func keys(concernedBy edited: IdentifiedList<EditedRecord>) -> [Key]

    /// Takes an answer's rows as they are. Edits and later changes are then put on top with `update`.
    mutating func take(_ records: [any RemoteRecord], appending: Bool)
    mutating func update(
        _ row: RecordRow, status: FetchStatus, upTo lastLoaded: (any RemoteRecord)?, hidesTwin: Bool
    )
        -> RowChange
    /// Gives a row another id in its place.
    mutating func rename(_ old: Key, to record: any RemoteRecord)
}

struct TypedRecordList<Record: RemoteRecord>: RecordList {
    private let shape: RecordShape<Record>
    private var confirmed = IdentifiedList<Record>()
    private var shown = IdentifiedList<Record>()

    init(shape: RecordShape<Record>) { self.shape = shape }

    var recordType: Any.Type { Record.self }
    var isFilter: Bool { shape.filter != nil }
    var holdsOne: Bool { shape.holdsOne }
    var isEmpty: Bool { shown.isEmpty }
    var confirmedKeys: [Key] { confirmed.map(\.key) }
    var shownKeys: [Key] { shown.map(\.key) }
    var shownRows: any Sendable { shown }

    func records(in answer: AnyValue) -> [any RemoteRecord] { shape.split(answer).map { $0 } }

    func value(confirmed isConfirmed: Bool, page: AnyValue?, hasAnswer: Bool) -> AnyValue? {
        let rows = isConfirmed ? confirmed : shown
        return hasAnswer || !rows.isEmpty ? shape.join(rows, page) : nil
    }

    func lists(_ key: Key) -> Bool { id(of: key).map(confirmed.contains(id:)) ?? false }
    func shows(_ key: Key) -> Bool { id(of: key).map(shown.contains(id:)) ?? false }

    func showsSame(as other: any RecordList) -> Bool {
        guard let other = other as? Self, other.shown.count == shown.count else { return false }
        return !zip(other.shown, shown).contains(where: ValueComparison.hasChanged)
    }

    func hasSameIDs(as other: any RecordList) -> Bool {
        let changes = idChanges(since: other, as: Record.ID.self)
        return changes.removed.isEmpty && changes.placed.isEmpty
    }

    func idChanges<ID>(since old: any RecordList, as _: ID.Type) -> (removed: [ID], placed: [(ID, Int)]) {
        let changes = shown.changes(since: (old as? Self)?.shown ?? [])
        let placed = (changes.inserted + changes.moved.map { ($0.id, $0.index) }).sorted { $0.1 < $1.1 }
        return (
            changes.removed.compactMap { $0.id as? ID },
            placed.compactMap { id, index in (id as? ID).map { ($0, index) } }
        )
    }

    func rows(in batch: RecordBatch, concerning entry: Key, mayHaveBeenEdited: Bool) -> [RecordRow] {
        guard let includes = shape.filter?.includes else { return [] }
        let records = batch.confirmed(as: Record.self)
        var found: [RecordRow] = []
        for (index, row) in batch.rows.enumerated() {
            var isConcerned = row.holders.contains(entry)
            if !isConcerned, let record = records[index] { isConcerned = includes(record) }
            if !isConcerned && mayHaveBeenEdited { isConcerned = mayShow(row.key, as: row.edited?.record) }
            if isConcerned { found.append(row) }
        }
        return found
    }

    func keys(concernedBy edited: IdentifiedList<EditedRecord>) -> [Key] {
        edited.compactMap { mayShow($0.id, as: $0.record) ? $0.id : nil }
    }

    private func mayShow(_ key: Key, as edited: (any RemoteRecord)?) -> Bool {
        guard key.type == Record.self else { return false }
        if let includes = shape.filter?.includes, let record = edited as? Record, includes(record) {
            return true
        }
        return shows(key)
    }

    mutating func take(_ records: [any RemoteRecord], appending: Bool) {
        let rows = records.compactMap { $0 as? Record }
        if !appending && rows.count == confirmed.count
            && rows.indices.allSatisfy({ rows[$0].id == confirmed[$0].id })
        {
            // A list that is edited in place can be compared with its old self without matching their ids.
            for index in rows.indices { confirmed[index] = rows[index] }
        } else {
            if !appending { confirmed = [] }
            for row in rows where !confirmed.contains(id: row.id) { confirmed.append(row) }
        }
        shown = confirmed
    }

    mutating func rename(_ old: Key, to record: any RemoteRecord) {
        guard let id = id(of: old), let record = record as? Record else { return }
        if confirmed.contains(id: id) {
            confirmed[id: id] = confirmed.contains(id: record.id) ? nil : record
        }
        if shown.contains(id: id) { shown[id: id] = shown.contains(id: record.id) ? nil : record }
    }

    mutating func update(
        _ row: RecordRow, status: FetchStatus, upTo lastLoaded: (any RemoteRecord)?, hidesTwin: Bool
    )
        -> RowChange
    {
        guard let id = id(of: row.key) else { return RowChange() }
        let wasListed = confirmed.contains(id: id)
        let lastLoaded = lastLoaded.flatMap { $0 as? Record }
        let answerBegan = status.answerBegan ?? .min

        var record = row.record as? Record
        if let changed = record {
            let isJudged = isFilter && row.stamps?.changed ?? .min > answerBegan
            let isOwn = row.stamps?.verdict ?? .min > answerBegan
            let belongs =
                isJudged ? admits(changed, upTo: lastLoaded, isKnown: wasListed || isOwn) : wasListed
            if !belongs { record = nil }
        }
        _ = shape.place(record, id: id, in: &confirmed, near: nil)

        var visible = record
        if let edited = row.edited {
            visible = (edited.record as? Record).flatMap {
                (isFilter ? admits($0, upTo: lastLoaded, isKnown: true) : record != nil) ? $0 : nil
            }
        }
        if hidesTwin { visible = nil }
        let isShownDifferently = shape.place(visible, id: id, in: &shown, near: confirmed)
        let isListed = record != nil
        return RowChange(
            confirmed: isListed == wasListed ? .same : isListed ? .joined : .left,
            isShownDifferently: isShownDifferently)
    }

    private func id(of key: Key) -> Record.ID? { key.type == Record.self ? key.value as? Record.ID : nil }

    /// Where the order cannot tell whether a row lies within the loaded pages, only one that the user knows is taken.
    private func admits(_ record: Record, upTo lastLoaded: Record?, isKnown: Bool) -> Bool {
        guard let filter = shape.filter, filter.includes(record) else { return false }
        guard let lastLoaded else { return true }
        return filter.isOrdered(record, lastLoaded) || (isKnown && !filter.isOrdered(lastLoaded, record))
    }
}

extension RecordShape {
    /// Returns whether the list has changed. A row that comes back takes the place that it has in `guide`.
    fileprivate func place(
        _ record: Record?, id: Record.ID, in list: inout IdentifiedList<Record>,
        near guide: IdentifiedList<Record>?
    ) -> Bool {
        guard let record else { return list.remove(id: id) != nil }
        var index: Int
        if let known = list.index(id: id) {
            guard ValueComparison.hasChanged(from: list[known], to: record) else { return false }
            index = known
            list[index] = record
        } else {
            index = guide.flatMap { position(of: id, in: list, as: $0) } ?? list.endIndex
            list.insert(record, at: index)
        }
        guard let isOrdered = filter?.isOrdered else { return true }
        let isTooLate = index > 0 && isOrdered(record, list[index - 1])
        let isTooEarly = index + 1 < list.count && isOrdered(list[index + 1], record)
        if isTooLate || isTooEarly {
            list.remove(at: index)
            index = firstIndex(in: list) { isOrdered(record, $0) }
            list.insert(record, at: index)
        }
        return true
    }

    private func position(of id: Record.ID, in list: IdentifiedList<Record>, as guide: IdentifiedList<Record>)
        -> Int?
    {
        guard let known = guide.index(id: id) else { return nil }
        for earlier in guide[..<known].reversed() {
            if let index = list.index(id: earlier.id) { return index + 1 }
        }
        return 0
    }

    private func firstIndex(in list: IdentifiedList<Record>, where isBehind: (Record) -> Bool) -> Int {
        var range = list.indices
        while !range.isEmpty {
            let middle = (range.lowerBound + range.upperBound) / 2
            range = isBehind(list[middle]) ? range.lowerBound..<middle : (middle + 1)..<range.upperBound
        }
        return range.lowerBound
    }
}
