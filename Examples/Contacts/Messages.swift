import Sluice

// Events say what the user did.

package enum AccountEvent: EventProtocol {
    case didTapSignIn(name: String)
    case didTapSignOut
}

package enum ProfileEvent: EventProtocol {
    case didEnterStatus(String)
}

// Actions say what changes. There is one type, and one reducer, for each part of the state.

package enum SessionAction: ActionProtocol {
    case begin(User)
    case end
}

package enum NoticeAction: ActionProtocol {
    case show(String)
    case clear
}

package enum StatusAction: ActionProtocol {
    case set(String)
}

package enum ContactsAction: ActionProtocol {
    case set([String])
}

package enum PresenceAction: ActionProtocol {
    case arrive(String)
    case leave(String)
}
