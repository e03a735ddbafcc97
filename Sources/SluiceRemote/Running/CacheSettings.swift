import Foundation
import Sluice

/// The parameters of `Feature.remote`.
struct CacheSettings {
    let catalog: Catalog
    let staleAfter: Duration
    let keepUnusedFor: Duration?
    let capacity: Int
    let fetchRetries: Int
    let backoff: ClosedRange<Duration>
    let hasAccounts: Bool
    /// These give a message the type of its schema, by which it finds its own cache.
    let action: @Sendable (CacheChange) -> any ActionProtocol
    let event: @Sendable (CacheSignal) -> any EventProtocol

    /// The wait before another attempt. It is shortened by up to a quarter, so that many clients do not retry together.
    func wait(afterFailures failures: Int, using random: inout some RandomNumberGenerator) -> Duration {
        var wait = backoff.lowerBound
        for _ in 1..<min(max(failures, 1), 32) { wait = min(wait * 2, backoff.upperBound) }
        return wait * Double.random(in: 0.75...1, using: &random)
    }
}

/// The one type of action that changes a cache.
struct RemoteAction<Schema: RemoteSchema>: ActionProtocol, Housekeeping, Codable {
    let change: CacheChange

    init(_ change: CacheChange) { self.change = change }

    init(from decoder: any Decoder) throws {
        change = try Catalog.$decoding.withValue(.of(Schema.self)) { try CacheChange(from: decoder) }
    }

    func encode(to encoder: any Encoder) throws { try change.encode(to: encoder) }
}

/// How timers and the storage call a runner back.
enum CacheSignal: Codable, Sendable {
    /// The events that were dispatched before the account changed have now been handled.
    case accountDidChange(String?)
    case fetchRetryIsDue(Key)
    case cleanUpIsDue
    case loadDidFail
    case saveIsDue
    case didSave
}

struct RemoteSignal<Schema: RemoteSchema>: EventProtocol, Housekeeping, Codable {
    let signal: CacheSignal

    init(_ signal: CacheSignal) { self.signal = signal }

    init(from decoder: any Decoder) throws {
        signal = try Catalog.$decoding.withValue(.of(Schema.self)) { try CacheSignal(from: decoder) }
    }

    func encode(to encoder: any Encoder) throws { try signal.encode(to: encoder) }
}

/// The ids of the effects that are no request. A test need not see them end.
enum CacheEffect: Hashable, Housekeeping {
    case timer, storage, awaiting
}
