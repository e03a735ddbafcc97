import Foundation

/// What a ``RemoteCache`` holds: the ledger of whoever is signed in, and what waits for the others.
///
/// It is an object that never changes, so that its runner can tell at a glance whether another reducer has replaced it.
final class CacheContents: Equatable, Sendable {
    let live: Ledger
    /// Each has values only until somebody signs in, since the app may not have read its credentials yet.
    let away: [Ledger]

    init(live: Ledger = Ledger(), away: [Ledger] = []) {
        self.live = live
        self.away = away
    }

    /// The first is the live one.
    convenience init(ledgers: [Ledger]) {
        self.init(live: ledgers.first ?? Ledger(), away: Array(ledgers.dropFirst()))
    }

    var ledgers: [Ledger] { [live] + away }

    var hasEdits: Bool { ledgers.contains { !$0.outbox.isEmpty } }

    static func == (lhs: CacheContents, rhs: CacheContents) -> Bool {
        lhs === rhs || (lhs.live == rhs.live && lhs.away == rhs.away)
    }

    func adding(saved: CacheContents, on date: Date) -> CacheContents {
        reduced(by: .load(saved, date: date))
    }

    /// `listed` says which types of record a new edit may touch.
    func reduced(by change: CacheChange, listed: (Any.Type) -> Bool = { _ in true }) -> CacheContents {
        var (live, away) = (live, away)
        switch change {
        case .look: return self
        case .restore(let contents): return contents
        case .load(let saved, let date):
            for ledger in saved.ledgers {
                if ledger.account == nil || ledger.account == live.account {
                    live = live.adding(saved: ledger, on: date)
                } else {
                    let waiting = away.take(account: ledger.account) ?? Ledger(account: ledger.account)
                    away.append(waiting.adding(saved: ledger, on: date))
                }
            }
        case .setAccount(let account, let date):
            guard account != live.account else { break }
            let returning = away.take(account: account)
            if live.account != nil {
                away.append(live)
                live = live.emptied
            }
            live.account = account
            if let returning { live = live.adding(saved: returning, on: date) }
            away = away.compactMap(\.withoutValues)
        case .erase(let account):
            _ = away.take(account: account)
            if live.account == account { live = live.emptied }
        case .addEdit(_, _, let account, _) where account != live.account:
            var ledger = away.take(account: account) ?? Ledger(account: account)
            ledger.step { $0.reduce(change, listed: listed) }
            away.append(ledger)
            live.step { $0.news = ledger.news }
            return CacheContents(live: live, away: away)
        default: break
        }
        live.step { $0.reduce(change, listed: listed) }
        return CacheContents(live: live, away: away)
    }
}

extension Ledger {
    /// Its time goes on, since the runner still has stamps from before.
    fileprivate var emptied: Ledger { Ledger(LedgerFacts(account: account, now: now)) }

    /// Nil if nothing is left.
    var withoutValues: Ledger? {
        outbox.isEmpty && ids.byLocal.isEmpty ? nil : Ledger(facts.withoutValues)
    }

    func adding(saved: Ledger, on date: Date) -> Ledger {
        var facts = saved.ids == ids ? facts : facts(withIDsOf: saved)
        facts.add(saved: saved.facts, on: date)
        return Ledger(facts)
    }
}

extension [Ledger] {
    fileprivate mutating func take(account: String?) -> Ledger? {
        firstIndex { $0.account == account }.map { remove(at: $0) }
    }
}
