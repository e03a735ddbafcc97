import Sluice

/// A query whose answer comes a page at a time. Its value is all the pages so far, joined.
///
/// A refresh fetches as many pages as there were, from the first, and replaces them at once.
public protocol PagedQuery: RemoteQuery where Value == RemotePage<Item, Cursor> {
    /// One row.
    associatedtype Item: Identifiable, Equatable, Codable, Sendable
    /// Where a page begins.
    associatedtype Cursor: Equatable, Codable, Sendable

    /// Asks the server for the page at `cursor`, or for the first if that is nil.
    func fetchPage(at cursor: Cursor?, _ request: RemoteRequest) async throws -> RemotePage<Item, Cursor>
}

extension PagedQuery {
    /// Fetches the first page.
    public func fetch(_ request: RemoteRequest) async throws -> RemotePage<Item, Cursor> {
        try await fetchPage(at: nil, request)
    }

    nonisolated(nonsending) func fetchPage(after pages: (any AnyPage)?, _ request: RemoteRequest) async throws
        -> any AnyPage
    {
        try await fetchPage(at: (pages as? Value)?.next, request)
    }
}

/// One page of rows, or several that have been joined.
public struct RemotePage<
    Item: Identifiable & Equatable & Codable & Sendable, Cursor: Equatable & Codable & Sendable
>: Equatable, Codable, Sendable {
    /// The rows. One that comes again on a later page keeps its first place.
    public var items: IdentifiedList<Item>
    /// Where the next page begins, or nil after the last.
    public private(set) var next: Cursor?
    private(set) var pageCount = 1
    /// How many rows the server has besides these.
    private var otherCount: Int?

    /// Creates a page.
    ///
    /// - Parameters:
    ///   - items: Its rows.
    ///   - next: Where the next page begins, or nil if there is none.
    ///   - total: How many rows there are on all the pages, if the server says.
    public init(_ items: some Sequence<Item>, next: Cursor?, total: Int? = nil) {
        self.items = IdentifiedList(items)
        self.next = next
        otherCount = total.map { max($0, 0) - self.items.count }
    }

    /// How many rows there are on all the pages, counting those that edits have added or removed.
    public var total: Int? { otherCount.map { max($0, 0) &+ items.count } }
}

/// A ``RemotePage`` of any type.
protocol AnyPage: Equatable, Codable, Sendable {
    var hasNext: Bool { get }
    var pageCount: Int { get }
    var rowCount: Int { get }
    /// Its cursor, its counts and its last row, which say where the loaded range ends.
    var end: Self { get }

    func hasSameEnd(as page: (any AnyPage)?) -> Bool
    func appending(_ page: any AnyPage) -> Self
}

extension RemotePage: AnyPage {
    var hasNext: Bool { next != nil }
    var rowCount: Int { items.count }

    var end: Self {
        var page = self
        page.items = IdentifiedList(items.suffix(1))
        return page
    }

    func hasSameEnd(as page: (any AnyPage)?) -> Bool { next == (page as? Self)?.next }

    func appending(_ page: any AnyPage) -> Self {
        guard let page = page as? Self else { return self }
        var joined = self
        for item in page.items where !items.contains(id: item.id) { joined.items.append(item) }
        joined.next = page.next
        joined.pageCount &+= 1
        joined.otherCount = (page.total ?? total).map { $0 &- joined.items.count }
        return joined
    }
}
