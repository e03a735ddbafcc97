import Foundation
import Sluice

/// All that a ledger knows of one query.
struct Entry: Identifiable, Sendable {
    let id: Key
    let query: any RemoteQuery
    let isPaged: Bool
    /// The ids in the query. It cannot be fetched while one is local, and it keeps their records.
    let names: [Key]

    var status = FetchStatus()
    /// The value of a plain query. For pages of records, their end as the server gave it.
    var confirmed: AnyValue?
    /// What the server has done since the running fetch began, whose answer may be older.
    var lateEdits: [EditBody] = []
    /// Nil for a plain query.
    var rows: (any RecordList)?
    /// The records that its answer listed or kept, and that it names.
    var listed: [Key] = []
    /// The records that its filter has taken in since.
    var taken = OrderedSet<Key>()

    /// What a view sees. It is another object only when the value may differ.
    var shown = LazyValue.nothing

    /// The outbox's edits of a plain query, kept here so that no step looks at those of the others.
    private(set) var edits = Table<OutboxItem>()
    private(set) var queues = EditQueues<EditSubject>()
    private(set) var sendingCount = 0
    private(set) var waitingCount = 0
    private(set) var blockers = OrderedSet<UUID>()

    init(_ key: Key, query: any RemoteQuery) {
        id = key
        self.query = query
        isPaged = query is any PagedQuery
        names = ValueSearch.ids(in: query)
        rows = query.emptyRecordList
    }

    var page: (any AnyPage)? { isPaged ? confirmed as? any AnyPage : nil }
    var hasNextPage: Bool { page?.hasNext == true }

    var confirmedValue: AnyValue? {
        guard let rows else { return confirmed }
        return rows.value(confirmed: true, page: confirmed, hasAnswer: status.hasAnswer)
    }

    /// Works out the shown value afresh, when it is next read. So a run of refusals applies no edit again.
    mutating func reshow() {
        let (query, confirmed, edits) = (query, confirmed, edits)
        if let rows {
            let hasAnswer = status.hasAnswer
            shown = LazyValue { rows.value(confirmed: false, page: confirmed, hasAnswer: hasAnswer) }
        } else if edits.isEmpty {
            shown = LazyValue(known: confirmed)
        } else {
            shown = LazyValue {
                query.applying(edits.lazy.compactMap { $0.shownEdit(on: confirmed) }, to: confirmed)
            }
        }
    }

    /// Shows one more edit, which is the last.
    mutating func show(_ item: OutboxItem) {
        guard let edit = item.shownEdit(on: confirmed) else { return }
        guard shown.isKnown else { return reshow() }
        shown = LazyValue(known: query.applying(CollectionOfOne(edit), to: shown.value))
    }

    /// Notes that an edit was added, changed or removed.
    mutating func replace(_ old: OutboxItem?, with new: OutboxItem?) {
        guard let item = new ?? old else { return }
        edits[id: item.id] = new
        if old == nil { queues.add(item.id, to: item.subjects) }
        if new == nil { queues.remove(item.id, from: item.subjects) }
        blockers.replace(
            old?.blocksFetches == true ? item.id : nil, with: new?.blocksFetches == true ? item.id : nil)
        for (life, step) in [(old?.life, -1), (new?.life, 1)] {
            if life?.began != nil { sendingCount += step }
            if life?.isWaitingForTime == true { waitingCount += step }
        }
    }

    mutating func forgetEdits() { edits = Table() }

    /// Whether no earlier edit shares a subject with this one.
    func isFirst(_ item: OutboxItem) -> Bool {
        if item.subjects == [.everything] { return edits.first?.id == item.id }
        let barrier = queues[.everything].first.flatMap(edits.index(id:)) ?? .max
        return item.subjects.allSatisfy { queues[$0].first == item.id }
            && edits.index(id: item.id) ?? 0 < barrier
    }

    /// The edits whose turn may have come now that one has gone.
    func successors(of item: OutboxItem) -> [UUID] {
        let first = edits.first.map { [$0.id] } ?? []
        guard item.subjects == [.everything] else {
            return item.subjects.compactMap { queues[$0].first } + first
        }
        return first + edits.prefix { $0.subjects != [.everything] }.map(\.id)
    }

    /// Changes the confirmed value of a plain query, as the server has.
    ///
    /// - Parameters:
    ///   - edit: The change.
    ///   - since: The earliest that the server can have made it.
    mutating func applyConfirmed(_ edit: any RemoteEdit, since: Stamp) {
        let rowCount = page?.rowCount
        confirmed = query.applying(CollectionOfOne(edit), to: confirmed)
        if let rowCount, page?.rowCount ?? 0 < rowCount { noteShift(since: since) }
    }

    /// A row has left the server's pages, so a page that is asked for by its offset begins one row late.
    mutating func noteShift(since: Stamp) {
        guard isPaged else { return }
        status.noteShift()
        let mayHaveSkipped = status.run != nil || (page?.pageCount ?? 0 > 1 && status.landed ?? .min > since)
        if mayHaveSkipped { status.invalidate(.afterEdits) }
    }
}

extension OutboxItem {
    fileprivate func shownEdit(on confirmed: AnyValue?) -> (any RemoteEdit)? {
        body.plain.flatMap { $0.isOptimistic && (confirmed != nil || startsFromEmpty) ? $0 : nil }
    }
}

extension Entry: Equatable {
    static func == (lhs: Entry, rhs: Entry) -> Bool {
        lhs.id == rhs.id && lhs.status == rhs.status && !areDifferent(lhs.confirmedValue, rhs.confirmedValue)
    }
}

extension Entry: CustomReflectable {
    var customMirror: Mirror {
        let value: (String, Any) = rows.map { ("rows", $0.shownRows) } ?? ("confirmed", confirmed as Any)
        return Mirror(self, children: [("query", query), value, ("status", status)] as [Mirror.Child])
    }
}
