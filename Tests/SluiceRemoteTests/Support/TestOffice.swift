import Foundation
import Sluice
import SluicePlugins
import SluiceRemote
import SluiceTesting

struct Office: Equatable, Codable {
    struct Row: Identifiable, Equatable, Codable {
        let id: Ticket.ID
        var draft = ""
    }

    var server = RemoteCache<Tracker>()
    var account: String? = "ann"
    /// The ticket whose screen is open.
    var shown: Ticket.ID?
    var rows = IdentifiedList<Row>()
    var notices: [String] = []
}

enum OfficeAction: ActionProtocol, Codable {
    case signIn(String?)
    case show(Ticket.ID?)
}

/// The tracker on virtual time. It needs the open tickets, and has fetched them.
final class TestOffice {
    let desk: Desk
    let store: TestStore<Office>
    private var madeCount: UInt8 = 0

    init(
        desk: Desk = Desk(), storage: (any PersistenceStorage)? = nil,
        migrations: [PersistenceMigration] = [],
        account: String? = "ann", isOnline: Bool = true, adding more: Feature<Office> = .empty
    ) {
        self.desk = desk
        let saving = storage.map {
            PersistenceMiddleware(cache: \Office.server, storage: $0, migrations: migrations)
        }
        let feature = Feature<Office> {
            if !isOnline { Pipeline<Office>.onStart { $0.dispatch(RemoteCacheEvent.didGoOffline) } }
            Self.feature(saving: saving)
            more
        }
        store = TestStore(
            initialState: Office(account: account),
            feature: feature.with(Desk.key, desk).with(Server.key, Server()),
            strictness: .relaxed)
        wait()
    }

    static func feature(saving: PersistenceMiddleware<Office, RemoteCache<Tracker>>? = nil) -> Feature<Office>
    {
        Feature {
            Feature.remote(\.server, persistence: saving, account: \.account)
            Feature.needs { _ in OpenTickets() }
            Feature.needs { $0.shown.map(OneTicket.init) }
            Feature.needs { $0.shown.map(Remarks.init) }
            Reducer { (office, action: OfficeAction) in
                switch action {
                case .signIn(let account): office.account = account
                case .show(let id): office.shown = id
                }
            }
            Reducer { (office, refused: any EditRefusal) in office.notices.append("\(refused.error)") }
            Reducer { (office, _: EditStalled) in office.notices.append("stalled") }
            Reducer { (office, error: PersistenceError) in office.notices.append("\(error.kind)") }
        }
    }

    /// Gets new credentials a while after each 401.
    static func resuming<State>() -> Feature<State> {
        Feature {
            Pipeline<State>.on(action: SessionExpired.self) { _, context in
                context.run(ActionStream.dispatch(RemoteCacheEvent.resume).delay(.seconds(3)))
            }
        }
    }

    var cache: RemoteCache<Tracker> { store.state.server }
    var notices: [String] { store.state.notices }
    var open: [String]? { cache[OpenTickets()].value?.map(\.title) }
    var all: [String]? { cache[AllTickets()].value?.map(\.title) }
    var pages: [String]? { cache[TicketPages()].value?.items.map(\.title) }
    /// The requests that are no fetch of the open tickets.
    var sent: [String] { desk.requests.filter { $0 != "open" } }

    func send(_ events: any EventProtocol...) {
        for event in events { store.dispatch(event) }
    }

    func change(_ action: OfficeAction) { store.trigger(action) }
    func wait(_ seconds: Double = 1) { store.advance(by: .seconds(seconds)) }

    func load(_ query: some RemoteQuery) {
        send(RemoteEvent.refresh(query))
        wait()
    }

    @discardableResult func create(_ title: String) -> Ticket.ID {
        let id = Ticket.ID(local: newUUID())
        send(Create(ticket: Ticket(id: id, title: title)))
        return id
    }

    func remark(_ text: String, on ticket: Ticket.ID) {
        send(AddRemark(remark: Remark(id: RemoteID(local: newUUID()), ticket: ticket, text: text)))
    }

    /// A colleague changes a ticket.
    @discardableResult func elsewhere(_ id: Ticket.ID, _ body: (inout Ticket) -> Void) throws -> Ticket {
        try desk.change { try $0.project.change(id, body) }
    }

    private func newUUID() -> UUID {
        madeCount += 1
        return UUID(uuid: (1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, madeCount))
    }
}

extension RemoteCache {
    /// How many records it holds, tombstones included, as its encoding shows.
    var recordCount: Int {
        get throws {
            let fields = try JSONSerialization.jsonObject(with: JSONEncoder().encode(self)) as? [String: Any]
            return (fields?["records"] as? [Any])?.count ?? 0
        }
    }
}

extension MemoryStorage {
    var text: String { String(decoding: data ?? Data(), as: UTF8.self) }

    /// What a kill would leave, and then a change to it.
    func copy(replacing old: String = "\0", with new: String = "") -> MemoryStorage {
        MemoryStorage(Data(text.replacing(old, with: new).utf8))
    }
}
