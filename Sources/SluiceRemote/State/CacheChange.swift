import Foundation
import Sluice

/// The answer to a query, or a value that was pushed for it.
struct Answer: Sendable {
    var query: Key
    /// Nil if it equals the old one. Leaving it out keeps a poll from filling logs and recordings.
    let value: AnyValue?
}

/// Every change to a cache. Each holds all that the reducer needs, so a recording replays.
enum CacheChange: Codable, Sendable {
    // The whole cache
    case load(CacheContents, date: Date)
    case restore(CacheContents)
    case setAccount(String?, date: Date)
    case erase(account: String?)
    case resume
    /// Changes nothing. The runner looks at the state before each of its actions.
    case look

    // Queries
    case expire(Key)
    case invalidate([Key])
    case askForNextPage(Key)
    case wait(Key, as: FetchStatus.Phase)
    case beginFetch(Key)
    case finishFetch(Answer, kept: [KeptRecord], date: Date)
    case failFetch(Key, RemoteError, kept: [KeptRecord], isFinal: Bool)
    case drop([Key])

    // Pushes
    case pushValue(Answer, date: Date)
    case pushEdit(EditBody)
    case pushRecord(AnyRecord)
    case pushDeletion(Key)

    // Edits
    case addEdit(UUID, EditBody, account: String?, delayedUntil: Date?)
    case beginEdit(UUID, date: Date)
    case confirmEdit(UUID, Reply)
    case failEdit(UUID, RemoteError, kept: [KeptRecord], date: Date)
    case failToStoreEdit(UUID, RemoteError)
    case wakeEdits([UUID])
    case lapseEdit(UUID)
    case discardEdit(UUID)

    var isDeletion: Bool { if case .pushDeletion = self { true } else { false } }

    /// Whether the user asked for it, as opposed to its being a step of some request.
    var isCommand: Bool {
        switch self {
        case .addEdit, .discardEdit, .erase, .setAccount: true
        default: false
        }
    }
}

extension Ledger {
    /// Makes one change, and leaves its news.
    mutating func step(_ change: (inout Ledger) -> Void) {
        now &+= 1
        news = []
        hasNewValues = false
        change(&self)
        dropUnneededRecords()
    }

    /// Makes a change that concerns this account alone.
    mutating func reduce(_ change: CacheChange, listed: (Any.Type) -> Bool) {
        let now = now
        switch change {
        case .load, .restore, .setAccount, .erase, .look: break
        case .resume: session = .valid(since: now)

        case .expire(let key): updateEntry(deviceKey(ofQuery: key)) { $0.status.expire() }
        case .invalidate(let keys):
            for key in keys.map(deviceKey(ofQuery:)) where entries[id: key] != nil {
                updateEntry(key) { $0.status.invalidate(.now) }
            }
        case .askForNextPage(let key):
            updateEntry(deviceKey(ofQuery: key)) { $0.status.askForNextPage(hasNext: $0.hasNextPage) }
        case .wait(let key, let phase): updateEntry(deviceKey(ofQuery: key)) { $0.status.wait(as: phase) }
        case .beginFetch(let key):
            updateEntry(deviceKey(ofQuery: key)) { if $0.blockers.isEmpty { $0.status.begin(at: now) } }
        case .finishFetch(let answer, let kept, let date): finishFetch(answer, kept: kept, date: date)
        case .failFetch(let key, let error, let kept, let isFinal):
            failFetch(key, error: error, kept: kept, isFinal: isFinal)
        case .drop(let keys):
            for key in keys where entries[id: key]?.edits.isEmpty == true { removeEntry(key) }

        case .pushValue(var answer, let date):
            answer.query = deviceKey(ofQuery: answer.query)
            push(answer, date: date)
        case .pushEdit(let edit): push(edit)
        case .pushRecord(let pushed): push(pushed.record)
        case .pushDeletion(let key): pushDeletion(of: key)

        case .addEdit(let id, let edit, _, let date): add(id, edit, delayedUntil: date, listed: listed)
        case .beginEdit(let id, let date): updateLife(of: id) { $0.begin(at: now, date: date) }
        case .confirmEdit(let id, let reply): confirm(id, reply: reply)
        case .failEdit(let id, let error, let kept, let date):
            failAttempt(id, error: error, kept: kept, date: date)
        case .failToStoreEdit(let id, let error): updateLife(of: id) { $0.failToStore(with: error) }
        case .wakeEdits(let ids):
            for id in ids { updateLife(of: id) { $0.wake() } }
        case .lapseEdit(let id): updateLife(of: id) { $0.lapse() }
        case .discardEdit(let id):
            guard let item = outbox[id: id] else { return }
            remove(item, refusal: nil, mayHaveBeenApplied: item.life.doubtBegan != nil)
        }
    }
}
