import Foundation
import Sluice
import SluiceRemote
import SluiceTesting
import Synchronization

/// The server of the tracker, with a project for each account. It remembers each key with its first reply.
///
/// With no `chance` it acts at once and replies after a second. With one, the network delays and loses messages.
final class Desk: Sendable {
    typealias Reply = [any RemoteRecord]

    struct Project {
        var tickets = IdentifiedList<Ticket>()
        var remarks: [Remark] = []
        var hasRevisions = true
        var lastID = 0
        var sawLocalID = false

        mutating func ticket(_ id: Ticket.ID) throws -> Ticket {
            if id.serverValue == nil { sawLocalID = true }
            guard let ticket = tickets[id: id] else { throw RemoteError.http(status: 404) }
            return ticket
        }

        @discardableResult mutating func add(_ title: String) -> Ticket {
            lastID += 1
            tickets.append(Ticket(id: RemoteID(lastID), title: title, revision: hasRevisions ? 1 : nil))
            return tickets[tickets.count - 1]
        }

        mutating func add(_ text: String, to id: Ticket.ID) throws -> Remark {
            let remark = Remark(id: RemoteID(remarks.count + 1), ticket: try ticket(id).id, text: text)
            remarks.append(remark)
            return remark
        }

        @discardableResult mutating func change(_ id: Ticket.ID, _ body: (inout Ticket) -> Void) throws
            -> Ticket
        {
            var ticket = try ticket(id)
            body(&ticket)
            ticket.revision? += 1
            tickets[id: id] = ticket
            return ticket
        }

        @discardableResult mutating func delete(_ id: Ticket.ID) throws -> Ticket {
            defer { tickets.remove(id: id) }
            return try ticket(id)
        }
    }

    struct Contents {
        var projects: [String: Project] = [:]
        var requests: [String] = []
        /// By the request's name: errors that come before it acts, and replies that are lost once.
        var errors: [String: RemoteError] = [:]
        var lostReplies: Set<String> = []
        var delays: [String: Duration] = [:]
        var replies: [UUID: Result<Reply, any Error>] = [:]
        var applied: [(name: String, account: String)] = []
        var refused: Set<String> = []
        /// Requests that the client has given up on, and that may yet arrive.
        var heldBack: [@Sendable () -> Void] = []

        var project: Project {
            get { projects["ann"] ?? Project() }
            set { projects["ann"] = newValue }
        }
    }

    static let key = StoreDependency(live: Desk())

    private let state = Mutex(Contents())
    private let chance: Chance?

    init(titles: [String] = ["a", "b", "c"], hasRevisions: Bool = true, chance: Chance? = nil) {
        self.chance = chance
        for account in ["ann", "bob"] {
            var project = Project(hasRevisions: hasRevisions)
            for title in titles { project.add(account == "ann" ? title : "\(title) of \(account)") }
            change { $0.projects[account] = project }
        }
    }

    var contents: Contents { state.withLock { $0 } }
    var requests: [String] { contents.requests }
    var titles: [String] { contents.project.tickets.map(\.title) }

    @discardableResult func change<Result: Sendable>(_ body: (inout Contents) throws -> Result) rethrows
        -> Result
    {
        try state.withLock { try body(&$0) }
    }

    func read<Value: Sendable>(
        _ name: String, _ request: RemoteRequest, _ act: (inout Project) throws -> Value
    )
        async throws -> Value
    {
        change { $0.requests.append(name) }
        try await travel()
        try chance?.fail(probability: 0.02, with: RemoteError.http(status: 401))
        let result = Result {
            try change {
                if let error = $0.errors[name] { throw error }
                return try act(&$0.projects[request.account ?? "ann", default: Project()])
            }
        }
        try await reply(to: name, request)
        return try result.get()
    }

    func write(
        _ name: String, _ key: UUID, _ request: RemoteRequest,
        _ act: @escaping @Sendable (inout Project) throws -> Reply
    ) async throws -> Reply {
        let account = request.account ?? "ann"
        change { $0.requests.append(name) }
        do { try await travel() } catch {
            change { $0.heldBack.append { [weak self] in _ = self?.receive(name, key, as: account, act) } }
            throw error
        }
        let result = receive(name, key, as: account, act)
        try await reply(to: name, request)
        return try result.get()
    }

    private func receive(
        _ name: String, _ key: UUID, as account: String, _ act: (inout Project) throws -> Reply
    )
        -> Result<Reply, any Error>
    {
        let isRefused = chance.map { $0.next() % 6 == 0 } ?? false
        return change { contents in
            if let error = contents.errors[name] { return .failure(error) }
            if let earlier = contents.replies[key] { return earlier }
            let result = Result {
                if isRefused { throw RemoteError.http(status: 422) }
                return try act(&contents.projects[account, default: Project()])
            }
            contents.replies[key] = result
            if case .success = result {
                contents.applied.append((name, account))
            } else {
                contents.refused.insert(name)
            }
            return result
        }
    }

    private func travel() async throws {
        try await chance?.delay()
        try chance?.fail(probability: 0.1)
    }

    private func reply(to name: String, _ request: RemoteRequest) async throws {
        guard chance == nil else { return try await travel() }
        try await request.send.clock.sleep(for: contents.delays[name] ?? .seconds(1))
        if change({ $0.lostReplies.remove(name) != nil }) { throw RemoteError.failure("the reply was lost") }
    }
}
