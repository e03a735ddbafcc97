import Foundation
import Sluice
import SluicePlugins
import SluiceRemote
import SluiceTesting
import Synchronization

/// A phone that runs the tracker. Its app can be killed, and updated.
struct TrackerPhone: Equatable {
    struct App: Equatable, Identifiable {
        /// Counts the launches, so that each is a new instance.
        var id = 0
        var account: String? = "ann"
        var shown: Ticket.ID?
        var cache = RemoteCache<Tracker>()

        /// A link by the server's id stays open through a relaunch and a sign-in.
        var link: Ticket.ID? { shown?.serverValue == nil ? nil : shown }
    }

    var old: App? = App()
    var updated: App?

    var app: App { old ?? updated ?? App() }
    var cache: RemoteCache<Tracker> { app.cache }
    var open: [Ticket] { Array(cache[OpenTickets()].value ?? []) }
    var pages: [Ticket] { Array(cache[TicketPages()].value?.items ?? []) }
    var lists: [[Ticket]] {
        [
            open, pages, cache[AllTickets()].value ?? [],
            app.shown.flatMap { cache[OneTicket(id: $0)].value.map { [$0] } } ?? [],
        ]
    }
}

/// A disk that is slow, fails now and then, and takes nothing from an app that has been killed.
final class SlowDisk: PersistenceStorage {
    struct Contents {
        var data: Data?
        var isAppDead = false
        var everStored = ""
    }

    let location = "disk \(UUID())"
    let contents = Mutex(Contents())
    private let chance: Chance

    init(_ chance: Chance) { self.chance = chance }

    func load() async throws -> Data? {
        try await chance.delay(.zero ... .milliseconds(300))
        try chance.fail(probability: 0.2)
        return contents.withLock {
            $0.isAppDead = false
            return $0.data
        }
    }

    func save(_ data: Data) async throws {
        try? await chance.delay(.zero ... .milliseconds(300))
        try chance.fail(probability: 0.03)
        contents.withLock {
            guard !$0.isAppDead else { return }
            $0.data = data
            let edits = data.split(separator: UInt8(ascii: "\n")).dropFirst(2)
            $0.everStored += String(decoding: edits.joined(), as: UTF8.self)
        }
    }
}

/// A hasty user, a colleague who writes the same tickets, a bad network and a ``Desk``.
final class RecordSimulation {
    struct Made {
        let edit: any DeskEdit
        /// A number that is in its name and in its stored form.
        let tag: String
        let author: String
        let launch: Int
    }

    private enum Change: EventProtocol, ActionProtocol {
        case relaunch(isUpdate: Bool)
        case signIn(String?)
        case show(Ticket.ID?)
    }

    private struct DropConnection: EventProtocol {}

    let desk: Desk
    private let disk: SlowDisk
    private let chance: Chance
    private let scopes = [Scope(optional: \TrackerPhone.old), Scope(optional: \TrackerPhone.updated)]

    private(set) var made: [Made] = []
    private(set) var toldRefused: Set<String> = []
    /// By account, the tickets whose deletion the app has been told of. Absence from a list does not tell it.
    private(set) var toldDeleted: [String?: Set<Int?>] = [:]
    private(set) var launch = 0
    /// Raised whenever the cache may rightly forget what it knew: at a kill, and when the account changes.
    private(set) var era = 0
    /// Whether reads have gone on without the verdict on an edit.
    private var hasReadWithoutVerdict = false
    private var counter = 0

    init(_ chance: Chance, hasRevisions: Bool = true) {
        desk = Desk(titles: ["b", "d", "f", "h", "j"], hasRevisions: hasRevisions, chance: chance)
        disk = SlowDisk(chance)
        self.chance = chance
    }

    /// Random steps, and then each account signs in for long enough to deliver its edits. Ann's turn is last.
    func scenario(steps: Int = 20, killsInAHundred: UInt64 = 5) -> RaceScenario<TrackerPhone> {
        var accounts = ["bob", "ann"]
        return RaceScenario(initialState: TrackerPhone(), feature: feature)
            .events(count: steps) { [self] in
                chance.next() % 100 < killsInAHundred ? kill($0) : act(on: $0)
            }
            .events(count: 2, pauses: .seconds(2_000) ... .seconds(2_000)) { [self] store in
                era += 1
                store.dispatch(Change.signIn(accounts.removeFirst()))
            }
            .events(count: 1, pauses: .seconds(2_000) ... .seconds(2_000)) { [self] store in
                // A shrunk run may have left out a sign-in.
                hasEnded = accounts.isEmpty
                app(in: store)?.dispatch(RemoteEvent.refresh(OpenTickets()))
            }
    }

    private(set) var hasEnded = false

    /// Whether one of the exceptions to the manual's third promise applies.
    func mayShowTwice(on phone: TrackerPhone) -> Bool {
        hasReadWithoutVerdict || phone.cache.pendingEdits.contains(where: \.isStalled)
    }

    /// The edits that must be applied or refused. A kill may take one that was not yet stored.
    var owed: [Made] {
        let stored = disk.contents.withLock { $0.everStored }
        return made.filter { $0.launch == launch || stored.contains($0.tag) }
    }

    private var feature: Feature<TrackerPhone> {
        let migration = PersistenceMigration(from: 1, edit: "OldRename") { (old: Rename) in old }
        return Feature<TrackerPhone> {
            app(migrations: []).lift(scopes[0])
            app(migrations: [migration]).lift(scopes[1])
            DirectLineMiddleware()
            Reducer { (phone, change: Change) in
                var app = phone.app
                var isUpdated = phone.updated != nil
                switch change {
                case .relaunch(let isUpdate):
                    app = TrackerPhone.App(id: app.id + 1, account: app.account, shown: app.link)
                    isUpdated = isUpdated || isUpdate
                case .signIn(let account):
                    app.account = account
                    app.shown = app.link
                case .show(let id): app.shown = id
                }
                phone = isUpdated ? TrackerPhone(old: nil, updated: app) : TrackerPhone(old: app)
            }
        }
        .with(Desk.key, desk)
    }

    private func app(migrations: [PersistenceMigration]) -> Feature<TrackerPhone.App> {
        let saving = PersistenceMiddleware(
            cache: \TrackerPhone.App.cache, storage: disk, migrations: migrations)
        return Feature { [unowned self] in
            Feature.remote(\.cache, capacity: 5, fetchRetries: 50, persistence: saving, account: \.account)
            Feature.needs { _ in OpenTickets() }
            Feature.needs { _ in AllTickets() }
            Feature.needs { _ in TicketPages() }
            Feature.needs { $0.shown.map(OneTicket.init) }
            Feature.needs { $0.shown.map(Remarks.init) }
            Pipeline.on(action: (any EditRefusal).self) { refused, _ in
                let edit = Mirror(reflecting: refused).descendant("edit") as? any DeskEdit
                self.toldRefused.insert(edit?.name ?? "")
            }
            Reducer { (_, _: any EditRefusal) in }
            Pipeline.on(action: PersistenceError.self) { _, _ in self.noteNews() }
            Reducer { (_, _: PersistenceError) in }
            TestOffice.resuming() as Feature<TrackerPhone.App>
            Pipeline<TrackerPhone.App>.on(action: EditConfirmed<Delete>.self) { confirmed, context in
                let number = context.state.cache.serverValue(of: confirmed.edit.id)
                self.toldDeleted[context.state.account, default: []].insert(number)
            }
            Pipeline.on(action: EditStalled.self) { _, _ in self.hasReadWithoutVerdict = true }
            Pipeline.on(event: DropConnection.self) { _, context in
                context.dispatch(RemoteCacheEvent.didGoOffline)
                context.run(ActionStream.dispatch(RemoteCacheEvent.didGoOnline).delay(.seconds(2)))
            }
            // The system tells a new launch how the network is.
            Pipeline.onStart { $0.dispatch(RemoteCacheEvent.didGoOnline) }
        }
    }

    private func app(in store: Store<TrackerPhone>) -> ChildStore<TrackerPhone.App>? {
        store.child(scopes[0]) ?? store.child(scopes[1])
    }

    /// An update changes a field of the saved tickets, and the name of one type of edit.
    private func kill(_ store: Store<TrackerPhone>) {
        let isUpdate = store.state.updated == nil && chance.next() % 3 == 0
        disk.contents.withLock { contents in
            contents.isAppDead = true
            guard isUpdate, let data = contents.data else { return }
            var lines = String(decoding: data, as: UTF8.self).components(separatedBy: "\n")
            lines[1] = lines[1].replacing("\"likes\"", with: "\"stars\"")
            contents.data = Data(
                lines.joined(separator: "\n").replacing("\"Rename\"", with: "\"OldRename\"").utf8)
        }
        launch += 1
        era += 1
        store.dispatch(Change.relaunch(isUpdate: isUpdate))
    }

    private func act(on store: Store<TrackerPhone>) {
        guard let app = app(in: store) else { return }
        let known = chance.pick(from: store.state.lists.flatMap { $0 })
        let link = desk.contents.projects[app.state.account ?? "ann"]?.tickets.last
        switch chance.next() % 24 {
        case 0..<9: edit(known, in: app)
        case 20: edit(link, in: app)
        case 21, 22: store.dispatch(Change.show(link?.id))
        case 23: discard(in: app)
        case 9, 10, 11: changeElsewhere(app)
        case 12: app.dispatch(RemoteEvent.refresh(OpenTickets()))
        case 13: app.dispatch(RemoteEvent.refresh(AllTickets()))
        case 14: app.dispatch(RemoteEvent.loadMore(TicketPages()))
        case 15: app.dispatch(DropConnection())
        case 16, 17: store.dispatch(Change.show(known?.id))
        case 18: desk.change { $0.heldBack.popLast() }?()
        default:
            era += 1
            store.dispatch(Change.signIn(chance.pick(from: ["ann", "ann", "bob", nil]) ?? nil))
        }
    }

    private func discard(in app: ChildStore<TrackerPhone.App>) {
        guard let pending = chance.pick(from: Array(app.state.cache.pendingEdits)),
            let edit = pending.edit as? any DeskEdit
        else { return }
        toldRefused.insert(edit.name)
        // The server may make it all the same, and a list then has a row that the cache cannot know for its own.
        hasReadWithoutVerdict = hasReadWithoutVerdict || pending.attempts > 0
        app.dispatch(RemoteCacheEvent.discard(pending.id))
    }

    /// What the server says before the file has been read may include an edit that is in the file.
    private func noteNews() {
        hasReadWithoutVerdict = hasReadWithoutVerdict || disk.contents.withLock { $0.isAppDead }
    }

    private func nextTag() -> String {
        counter += 1
        return "<\(counter)>"
    }

    private func edit(_ known: Ticket?, in app: ChildStore<TrackerPhone.App>) {
        guard let author = app.state.account else { return }
        let (tag, id) = (nextTag(), known?.id ?? 3)
        let title = "\(chance.pick(from: ["a", "c", "e", "z"]) ?? "")\(tag)"
        let local = UUID(
            uuid: (1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, UInt8(counter >> 8), UInt8(counter & 255)))
        let edit: any DeskEdit =
            switch chance.next() % 8 {
            case 0, 1: Create(ticket: Ticket(id: RemoteID(local: local), title: title))
            case 2, 3: Rename(id: id, title: title)
            case 4: SetOpen(id: id, isOpen: known?.isOpen != true, name: tag)
            // The first two tickets are never deleted, so that their likes always add up.
            case 5 where id != 1 && id != 2: Delete(id: id, name: tag)
            case 6: AddRemark(remark: Remark(id: RemoteID(local: local), ticket: id, text: tag))
            default: MoveLike(from: 1, to: 2, name: tag)
            }
        made.append(Made(edit: edit, tag: tag, author: author, launch: launch))
        app.dispatch(edit)
    }

    /// The server pushes half of what the colleague does.
    private func changeElsewhere(_ app: ChildStore<TrackerPhone.App>) {
        let (account, tag, choice) = (app.state.account ?? "ann", nextTag(), chance.next() % 5)
        guard let id = chance.pick(from: desk.contents.projects[account]?.tickets.ids ?? []) else { return }
        let push: RecordPush<Ticket>? = try? desk.change { contents in
            var project = contents.projects[account] ?? Desk.Project()
            defer { contents.projects[account] = project }
            switch choice {
            case 0: return .changed(project.add("g\(tag)"))
            case 1 where id != 1 && id != 2: return .deleted(Ticket.self, id: try project.delete(id).id)
            case 2: return .changed(try project.change(id) { $0.isOpen.toggle() })
            default: return .changed(try project.change(id) { $0.title = "i\(tag)" })
            }
        }
        guard let push, chance.next() % 2 == 0 else { return }
        if push == .deleted(Ticket.self, id: id) { toldDeleted[account, default: []].insert(id.serverValue) }
        noteNews()
        app.dispatch(push)
    }
}
