import Sluice

package let appReducer = Reducer<AppState>.all {
    session.lift(\.session)
    notice.lift(\.notice)
    signedIn.lift(sessionScope)
}

/// The reducers of what exists only while somebody is signed in. None of them has an optional to unwrap.
private let signedIn = Reducer<Session>.all {
    status.lift(Lens(\Session.user).appending(User.statusLens))
    contacts.lift(\.contacts)
    presence.lift(\.online)
}

private let session = Reducer<Session?> { (session, action: SessionAction) in
    switch action {
    case .begin(let user): session = Session(user: user)
    case .end: session = nil
    }
}

private let notice = Reducer<String?> { (notice, action: NoticeAction) in
    switch action {
    case .show(let text): notice = text
    case .clear: notice = nil
    }
}

private let status = Reducer<String>(pure: { (_, action: StatusAction) in
    switch action {
    case .set(let text): text
    }
})

private let contacts = Reducer<[String]> { (contacts, action: ContactsAction) in
    switch action {
    case .set(let names): contacts = names.sorted()
    }
}

private let presence = Reducer<Set<String>> { (online, action: PresenceAction) in
    switch action {
    case .arrive(let name): online.insert(name)
    case .leave(let name): online.remove(name)
    }
}
