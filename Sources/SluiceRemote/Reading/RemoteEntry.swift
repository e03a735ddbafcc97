import Foundation
import Sluice

/// All that is known of one query: what the server confirmed, the edits that wait, and what is under way.
///
/// A view is redrawn only for what it reads of it: the value, the ids, or the rest.
public struct RemoteEntry<Query: RemoteQuery>: Identifiable, Sendable {
    /// The query.
    public let id: Query
    private let entry: Entry?
    var previous: LazyValue?
    var lease: Watch.Lease?

    init(_ query: Query, entry: Entry?) {
        id = query
        self.entry = entry
    }

    init(_ query: Query, in ledger: Ledger?) {
        self.init(query, entry: ledger.flatMap { $0.entry($0.key(of: query)) })
    }

    /// What to show: the confirmed value with the pending edits applied. It is nil until there is something to show.
    public var value: Query.Value? { read(\.value)?.shown.value.flatMap { $0 as? Query.Value } }

    /// The value, or until there is one, that of the query which the same `Feature.needs` named before.
    ///
    /// Show it in a search, so that the last results stay while the next are fetched.
    public var valueOrPrevious: Query.Value? { value ?? previous?.value.flatMap { $0 as? Query.Value } }

    /// What the server last said, with the edits that it has confirmed since.
    public var confirmedValue: Query.Value? { read(\.status)?.confirmedValue.flatMap { $0 as? Query.Value } }

    /// Why the last fetch failed, until there is a good value again. The old value stays.
    public var error: RemoteError? { status?.error }

    /// Whether a fetch is under way. There may be a value to show meanwhile.
    public var isLoading: Bool { isBusy && !isLoadingMore }

    /// Whether the next page is being fetched.
    public var isLoadingMore: Bool {
        isBusy && status.map { $0.run?.isForNextPage ?? $0.isNextPageDue } == true
    }

    /// Whether a fetch or an edit is waiting: for a connection, an account, an id, or a later attempt at an edit.
    public var isPaused: Bool { status?.phase == .paused }

    /// Whether the value was invalidated or found too old, and no fetch has replaced it yet.
    public var isStale: Bool {
        status?.fetchedAt == nil && (status?.hasAnswer == true || entry?.confirmed != nil)
    }

    /// The edits of a plain query that the server has neither confirmed nor refused, oldest first.
    public var pendingEdits: PendingEdits<Query.Edit> { PendingEdits(read(\.status)?.edits ?? Table()) }

    /// Whether a pending edit names this subject. Use it to show that a change is in progress.
    public func hasPendingEdit(to subject: Query.Edit.Subject) -> Bool {
        read(\.status)?.queues[EditSubject(base: subject)].isEmpty == false
    }

    /// The ids of a query's records, in order. A view that reads them is redrawn only when a row comes, goes or moves.
    ///
    /// It is empty for a plain query.
    public func ids<Record: RemoteRecord>(of type: Record.Type) -> [Record.ID] {
        (read(\.ids)?.rows?.shownRows as? IdentifiedList<Record>)?.ids ?? []
    }

    /// Nil until there is something to show.
    var recordList: (any RecordList)? {
        entry.flatMap { $0.status.hasAnswer || $0.rows?.isEmpty == false ? $0.rows : nil }
    }

    private var status: FetchStatus? { read(\.status)?.status }
    private var isBusy: Bool { status?.phase == .queued || status?.run != nil }

    private func read(_ aspect: Watch.Aspect) -> Entry? {
        lease?.watch.track(aspect)
        return entry
    }
}

extension RemoteEntry: Equatable {
    /// Whether a view would show the same for both.
    public static func == (lhs: Self, rhs: Self) -> Bool {
        lhs.id.key == rhs.id.key && lhs.flags == rhs.flags && lhs.error == rhs.error
            && lhs.pendingEdits == rhs.pendingEdits
            && (lhs.entry?.shown === rhs.entry?.shown || lhs.value == rhs.value)
    }

    private var flags: [Bool] { [isLoading, isLoadingMore, isPaused, isStale] }
}

extension RemoteEntry: CustomReflectable {
    /// Shows what a view can read, and nothing of how it is kept.
    public var customMirror: Mirror {
        Mirror(
            self,
            children: [
                "id": id, "value": value as Any, "error": error as Any, "isLoading": isLoading,
                "isStale": isStale,
                "isPaused": isPaused, "pendingEdits": Array(pendingEdits),
            ], displayStyle: .struct)
    }
}
