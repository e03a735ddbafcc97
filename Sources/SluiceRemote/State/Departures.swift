/// What has left a cache while its saved copy was not yet loaded, and must not come back with that copy.
struct Departures: Sendable {
    var erasedAccounts: Set<String?> = []
    /// Who is signed in. It is nil until anybody has been, since the app may not have read its credentials yet.
    var signedIn: String??

    /// Whether the ledger's values belong to an account that has left.
    func hasLeft(_ saved: Ledger) -> Bool {
        signedIn != nil && saved.account != nil && signedIn != .some(saved.account)
    }

    func removed(from saved: CacheContents) -> CacheContents {
        // What has no owner goes to whoever is signed in.
        let kept = saved.ledgers.filter { !erasedAccounts.contains($0.account ?? signedIn ?? nil) }
        return CacheContents(ledgers: kept.compactMap { hasLeft($0) ? $0.withoutValues : $0 })
    }
}
