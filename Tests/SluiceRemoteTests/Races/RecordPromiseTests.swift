import Foundation
import Sluice
import SluiceRemote
import SluiceTesting
import Testing

/// The promises of Documentation/ServerData.md about records, and about every edit.
struct RecordPromiseTests {
    private let runs = ProcessInfo.processInfo.environment["SLUICE_STRESS"] == "1" ? 400 : 5

    @Test func `every query shows the same value for one record`() {
        findRaces(runs: runs) { chance in
            RecordSimulation(chance, hasRevisions: chance.next() % 2 == 0).scenario()
                .always("each row is the record") { phone in
                    phone.lists.joined().allSatisfy { phone.cache[Ticket.self, id: $0.id] == $0 }
                }
        }
    }

    @Test func `a record never goes back, and a deleted one never returns`() {
        findRaces(runs: runs) { chance in
            let run = RecordSimulation(chance)
            var (era, revisions, deleted) = (0, [Int: Int](), Set<Int>())
            return run.scenario().always("no revision falls") { phone in
                // The cache changes its account one action after the app does.
                let owner = Mirror(reflecting: phone.cache).descendant("account") as? String
                if exchange(&era, with: run.era) != run.era || owner != phone.app.account {
                    revisions = [:]
                    deleted = []
                }
                guard let owner, owner == phone.app.account else { return true }
                let project = run.desk.contents.projects[owner]
                return (1...(project?.lastID ?? 1)).allSatisfy { number in
                    let id = Ticket.ID(number)
                    guard let revision = phone.cache[confirmed: Ticket.self, id: id]?.revision else {
                        if revisions[number] != nil && run.toldDeleted[owner]?.contains(number) == true {
                            deleted.insert(number)
                        }
                        return true
                    }
                    return revisions.updateValue(revision, forKey: number) ?? 0 <= revision
                        && !deleted.contains(number)
                }
            }
        }
    }

    @Test func `an edit of several records appears, is confirmed or vanishes as a whole`() {
        findRaces(runs: runs) { chance in
            let run = RecordSimulation(chance)
            return run.scenario().always("the likes add up") { phone in
                let likes = [1, 2].compactMap { phone.cache[Ticket.self, id: $0]?.likes }
                return run.mayShowTwice(on: phone) || likes.count < 2 || likes[0] + likes[1] == 0
            }
        }
    }

    @Test func `a record made here keeps its id, which the server never sees, and is never shown twice`() {
        findRaces(runs: runs) { chance in
            let run = RecordSimulation(chance, hasRevisions: chance.next() % 2 == 0)
            var created: [Ticket] {
                run.owed.filter { !run.toldRefused.contains($0.edit.name) }.compactMap {
                    ($0.edit as? Create)?.ticket
                }
            }
            return run.scenario()
                .always("the server sees no local id") { _ in
                    !run.desk.contents.projects.values.contains(where: \.sawLocalID)
                }
                .always("no list shows a title twice") { phone in
                    run.mayShowTwice(on: phone)
                        || phone.lists.allSatisfy { Set($0.map(\.title)).count == $0.count }
                }
                .atRest("it is shown under its first id, and a link by the server's finds it") { phone in
                    created.allSatisfy { ticket in
                        guard run.hasEnded, let row = phone.open.first(where: { $0.title == ticket.title })
                        else { return true }
                        let link = phone.cache.serverValue(of: ticket.id).map { Ticket.ID($0) }
                        return row.id == ticket.id && link.flatMap { phone.cache[Ticket.self, id: $0] } == row
                    }
                }
        }
    }

    @Test func `an edit moves a row into and out of filtered lists at once`() {
        findRaces(runs: runs) { chance in
            RecordSimulation(chance).scenario().always("the filters agree with the pending edits") { phone in
                // While a create is in doubt, a ticket that has just arrived may be its copy, and stays out of the lists.
                let isInDoubt = phone.cache.pendingEdits.contains { $0.edit is Create && $0.attempts > 0 }
                let ids = phone.cache.pendingEdits.compactMap {
                    ($0.edit as? Create)?.ticket.id ?? (isInDoubt ? nil : ($0.edit as? SetOpen)?.id)
                }
                return ids.compactMap { phone.cache[Ticket.self, id: $0] }.allSatisfy { ticket in
                    let isLoaded = phone.cache[TicketPages()].confirmedValue.map {
                        $0.next == nil || ticket.title < $0.items.first?.title ?? ""
                    }
                    let isPaged = phone.pages.contains(ticket)
                    return phone.open.contains(ticket) == ticket.isOpen
                        && (ticket.isOpen ? isPaged || isLoaded != true : !isPaged)
                }
            }
        }
    }

    @Test func `a stalled edit holds back only what shares a record with it`() {
        findRaces(runs: runs) { chance in
            let desk = Desk(titles: ["a", "b", "c", "d"], chance: chance)
            desk.change { $0.errors["rename poison"] = .http(status: 500) }
            let edits = (0..<8).map { Rename(id: RemoteID(Int(chance.next() % 4) + 1), title: "\($0)") }
            return RaceScenario(
                initialState: Office(),
                feature: (TestOffice.feature() <> TestOffice.resuming()).with(Desk.key, desk)
            )
            .events([Rename(id: 1, title: "poison")] + edits)
            .allowingRunningEffects(after: .seconds(1_500))
            .atRest("what waits is of its record") {
                $0.server.pendingEdits.allSatisfy { ($0.edit as? Rename)?.id == 1 }
            }
            .atRest("nothing of its record has passed it") { office in
                office.server.pendingEdits.isEmpty || desk.titles[0] == "a"
            }
        }
    }

    @Test func `a record is kept exactly as long as something needs it`() {
        findRaces(runs: runs) { chance in
            let desk = Desk(chance: chance)
            let feature = Feature<Office> {
                Feature.remote(\.server, keepUnusedFor: .seconds(2), fetchRetries: 50)
                TestOffice.resuming() as Feature<Office>
                Reducer { (_, _: any EditRefusal) in }
            }
            let events: [any EventProtocol] = [
                RemoteEvent.load(AllTickets()), RemoteEvent.load(OpenTickets()),
                RemoteEvent.load(OneTicket(id: 2)),
                Rename(id: 1, title: "x"), SetOpen(id: 2, isOpen: false), Delete(id: 3),
                RecordPush.changed(Ticket(id: 9, title: "pushed")), RecordPush.deleted(Ticket.self, id: 1),
            ]
            return RaceScenario(initialState: Office(), feature: feature.with(Desk.key, desk))
                .events((0..<12).compactMap { _ in chance.pick(from: events) })
                .always("what a query shows can be read") { office in
                    (office.server[AllTickets()].value ?? []).allSatisfy {
                        office.server[Ticket.self, id: $0.id] != nil
                    }
                }
                .atRest("nothing is left") { (try? $0.server.recordCount) == 0 }
        }
    }

    @Test func `no edit ends in silence`() {
        findRaces(runs: runs) { chance in
            let run = RecordSimulation(chance, hasRevisions: chance.next() % 2 == 0)
            return accounting(for: run, in: run.scenario())
        }
    }

    @Test func `a hundred kills lose no edit that was stored, and repeat none`() {
        findRaces(runs: max(runs / 40, 1)) { chance in
            let run = RecordSimulation(chance)
            return accounting(for: run, in: run.scenario(steps: 250, killsInAHundred: 50))
                .atRest("there were a hundred") { _ in run.launch >= 100 || run.launch + run.made.count < 100
                }
        }
    }

    private func accounting(for run: RecordSimulation, in scenario: RaceScenario<TrackerPhone>)
        -> RaceScenario<TrackerPhone>
    {
        scenario
            .atRest("each edit was applied once and as its author, or the app was told that it was refused") {
                _ in
                let applied = run.desk.contents.applied
                return run.owed.allSatisfy { made in
                    let authors = applied.filter { $0.name == made.edit.name }.map(\.account)
                    return authors == [made.author]
                        || (authors.isEmpty && (!run.hasEnded || run.toldRefused.contains(made.edit.name)))
                }
            }
            .atRest("what is shown equals the server") { phone in
                guard run.hasEnded else { return true }
                let all = run.desk.contents.project.tickets
                let open = all.filter(\.isOpen).map(\.title)
                let linked = phone.app.link.flatMap { phone.cache[OneTicket(id: $0)].value }
                return phone.cache.pendingEdits.isEmpty && phone.open.map(\.title) == open
                    && phone.cache[AllTickets()].value?.map(\.title) == all.map(\.title)
                    && phone.pages.map(\.title) == Array(open.sorted().prefix(max(phone.pages.count, 2)))
                    && linked?.title == phone.app.link.flatMap { all[id: $0]?.title }
            }
    }
}
