import Sluice

/// A screen is a function of the state. It keeps no copy of who is signed in, so it has none to forget to update.
package enum Screen: String, CaseIterable {
    case profile = "Profile "
    case contacts = "Contacts"

    /// Draws the screen now and whenever it changes, for as long as the subscription is held.
    package func show(from provider: some StateProvider<AppState>, draw: @escaping (String) -> Void)
        -> StateSubscription
    {
        provider.subscribe(selecting: text, draw)
    }

    private func text(for state: AppState) -> String {
        guard let session = state.session else {
            return self == .profile ? state.notice ?? "Nobody is signed in." : "Sign in to see your contacts."
        }
        switch self {
        case .profile:
            return "\(session.user.name): \(session.user.status)"
        case .contacts:
            let rows = session.contacts.map { "\(session.online.contains($0) ? "●" : "○") \($0)" }
            return "\(session.user.name) knows " + (rows.isEmpty ? "…" : rows.joined(separator: "  "))
        }
    }
}
