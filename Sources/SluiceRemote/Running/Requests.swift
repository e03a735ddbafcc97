import Foundation
import Sluice
import SluiceSupport

/// The id of a fetch's effect, which names its query in logs and recordings.
struct Fetching<Query: RemoteQuery>: Hashable, RequestID {
    let query: Query
    let page: Int?

    // The query may not be equal to itself, and an effect's id must be.
    static func == (lhs: Self, rhs: Self) -> Bool { lhs.query.key == rhs.query.key && lhs.page == rhs.page }
    func hash(into hasher: inout Hasher) { hasher.combine(query.key) }
}

/// The id of the effect of an attempt at an edit.
struct Sending<Edit: OutboxEdit>: Hashable, RequestID {
    let key: UUID

    var isWrite: Bool { true }
}

extension RemoteQuery {
    func naming(_ fetch: ActionStream, page: Int?) -> ActionStream {
        fetch.cancellable(id: Fetching(query: self, page: page))
    }

    fileprivate nonisolated(nonsending) func fetchAny(_ request: RemoteRequest) async throws -> AnyValue {
        try await fetch(request)
    }
}

extension OutboxEdit {
    func naming(_ attempt: ActionStream, key: UUID) -> ActionStream {
        attempt.cancellable(id: Sending<Self>(key: key))
    }

    /// Returns the edit as its `send` left it, if that differs.
    fileprivate nonisolated(nonsending) func sendAny(key: UUID, ids: IDPairs, _ request: RemoteRequest)
        async throws
        -> EditBody?
    {
        let given = ids.forServer(self)
        var edit = given
        try await edit.send(key: key, request)
        return ValueComparison.hasChanged(from: given, to: edit) ? EditBody(edit) : nil
    }
}

/// The pages that a refresh has fetched so far, so that another attempt goes on from the one that failed.
final class PageProgress: Sendable {
    private let joined = Locked<(any AnyPage)?>(nil)
    let kept = KeptRecords()

    var pages: (any AnyPage)? { joined.withLock { $0 } }
    var count: Int { pages?.pageCount ?? 0 }

    func add(_ page: any AnyPage) { joined.withLock { $0 = $0?.appending(page) ?? page } }
}

/// What one attempt at a request knows: the ledger as it was when the attempt began.
struct Attempt: Sendable {
    let ledger: Ledger
    let sharedValues: SharedValues
    /// The date at the store's first instant. Dates then follow the store's clock, which a test can replace.
    let epoch: Date

    func date(on clock: StoreClock) -> Date { epoch + clock.now.offset.inSeconds }

    /// Sends an edit once, and returns the change that says how that went.
    nonisolated(nonsending) func send(_ item: OutboxItem, _ send: Send) async -> CacheChange {
        let request = request(send, kept: KeptRecords(), for: item)
        do {
            let left = try await item.body.edit?.sendAny(key: item.id, ids: ledger.ids, request)
            return .confirmEdit(item.id, Reply(kept: request.kept.all, edit: left))
        } catch {
            return .failEdit(item.id, .wrapping(error), kept: request.kept.all, date: date(on: send.clock))
        }
    }

    /// Fetches a query once, and returns the change that says how that went.
    ///
    /// - Parameters:
    ///   - entry: The query's entry.
    ///   - progress: What earlier attempts at this fetch have brought.
    ///   - isLast: Whether a failure ends the fetch, given whether this attempt has brought a page.
    ///   - send: The effect that it runs in.
    /// - Returns: The change.
    nonisolated(nonsending) func fetch(
        _ entry: Entry, progress: PageProgress, isLast: (Bool) -> Bool, _ send: Send
    ) async -> CacheChange {
        let request = request(send, kept: progress.kept, for: nil)
        let pagesBefore = progress.count
        do {
            let value = try await value(of: entry, progress: progress, request)
            let isSame =
                entry.status.hasAnswer && entry.status.run?.isForNextPage == false
                && !value.differs(from: entry.confirmedValue)
            let answer = Answer(query: entry.id, value: isSame ? nil : value)
            return .finishFetch(answer, kept: request.kept.all, date: date(on: send.clock))
        } catch {
            let error = RemoteError.wrapping(error)
            let isFinal = error.isRefusal || isLast(progress.count > pagesBefore)
            return .failFetch(entry.id, error, kept: request.kept.all, isFinal: isFinal)
        }
    }

    private nonisolated(nonsending) func value(
        of entry: Entry, progress: PageProgress, _ request: RemoteRequest
    )
        async throws -> AnyValue
    {
        let query: any RemoteQuery = ledger.ids.forServer(entry.query)
        guard entry.isPaged, let paged = query as? any PagedQuery else {
            return try await query.fetchAny(request)
        }
        if entry.status.run?.isForNextPage == true {
            let end = entry.page.map { ledger.ids.forServer($0.end) as any AnyPage }
            return try await paged.fetchPage(after: end, request)
        }
        while true {
            if let pages = progress.pages, !pages.hasNext || pages.pageCount >= entry.page?.pageCount ?? 1 {
                return pages
            }
            try Task.checkCancellation()
            progress.add(try await paged.fetchPage(after: progress.pages, request))
        }
    }

    private func request(_ send: Send, kept: KeptRecords, for item: OutboxItem?) -> RemoteRequest {
        RemoteRequest(
            send: send, account: ledger.account, mayHaveBeenApplied: item?.life.mayHaveBeenApplied ?? false,
            confirmedRecord: { [slots = ledger.slots, ids = ledger.ids] key in
                let key = ids.deviceKey(of: key)
                let record: (any RemoteRecord)? = item?.original(key) ?? slots[id: key]?.record
                return record.map { ids.forServer($0) as any RemoteRecord }
            }, sharedValues: sharedValues, kept: kept)
    }
}
