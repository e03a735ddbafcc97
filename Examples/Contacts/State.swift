import Sluice

package struct AppState {
    /// The one place that says who is signed in. Every screen reads it, so no two can disagree.
    package var session: Session?
    package var notice: String?

    package init() {}
}

package struct Session: Identifiable, Equatable {
    package var user: User
    package var contacts: [String] = []
    package var online: Set<String> = []

    /// Another user is another session, with middleware and effects of its own.
    package var id: String { user.name }

    package init(user: User) { self.user = user }
}

package struct User: Equatable, Sendable {
    package let name: String
    package let status: String

    package init(name: String, status: String) {
        self.name = name
        self.status = status
    }

    /// No key path can write to a `let`, but a lens can make a new value around it.
    package static let statusLens = Lens<User, String>(
        get: { $0.status }, set: { User(name: $0.name, status: $1) })
}

let sessionScope = Scope(optional: \AppState.session)
