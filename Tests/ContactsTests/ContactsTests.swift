import ContactsExample
import Sluice
import SluiceTesting
import Testing

private let guest = User(name: "guest", status: "Available")

private func makeStore(strictness: Strictness = .strict) -> TestStore<AppState> {
    let clock = TestClock()
    return TestStore(
        initialState: AppState(), reducer: appReducer,
        middleware: appMiddleware(directory: Directory(clock: clock)),
        clock: clock, strictness: strictness)
}

@Test("Signing in loads the contacts and then follows them, and signing out stops that")
func signingInAndOut() {
    let store = makeStore()
    let session = InstancePath<AppState>.child(Scope(optional: \AppState.session))
    store.dispatch(AccountEvent.didTapSignIn(name: "guest"))
    store.expect(NoticeAction.show("Signing in…")) { $0.notice = "Signing in…" }
    store.advance(by: Directory.latency * 3)
    store.expect(SessionAction.begin(guest)) { $0.session = Session(user: guest) }
    store.expect(NoticeAction.clear) { $0.notice = nil }
    store.expect(ContactsAction.self, from: session) {
        $0.session?.contacts = ["Billing", "Design", "Support"]
    }
    store.expect(PresenceAction.arrive("Support"), from: session) { $0.session?.online = ["Support"] }

    store.dispatch(ProfileEvent.didEnterStatus("Away"), to: session)
    store.expect(StatusAction.set("Away"), from: session) {
        $0.session?.user = User(name: "guest", status: "Away")
    }

    store.dispatch(AccountEvent.didTapSignOut)
    store.expect(NoticeAction.show("Signed out.")) { $0.notice = "Signed out." }
    store.expect(SessionAction.end) { $0.session = nil }
    #expect(!store.hasRunningEffects)
}

@Test("An unknown account is told so, and signs nobody in")
func unknownAccount() {
    let store = makeStore()
    store.dispatch(AccountEvent.didTapSignIn(name: "gust"))
    store.expect(NoticeAction.show("Signing in…")) { $0.notice = "Signing in…" }
    store.advance(by: Directory.latency)
    store.expect(NoticeAction.show("No such account.")) { $0.notice = "No such account." }
}

@Test("After every action the two screens agree on who is signed in")
func screensAgree() {
    let store = makeStore(strictness: .relaxed)
    var (profile, contacts) = ("", "")
    var pairs: Set<[Bool]> = []
    let subscriptions = [
        Screen.profile.show(from: store) { profile = $0 },
        Screen.contacts.show(from: store) { contacts = $0 },
        store.subscribe { _ in pairs.insert([profile.hasPrefix("guest"), contacts.hasPrefix("guest")]) },
    ]
    for pause in 0..<5 {
        store.dispatch(AccountEvent.didTapSignIn(name: "guest"))
        store.advance(by: Directory.latency * pause)
        store.dispatch(AccountEvent.didTapSignOut)
    }
    withExtendedLifetime(subscriptions) { #expect(pairs == [[true, true], [false, false]]) }
}

@Test("The lens to a user's status is lawful")
func statusLensIsLawful() {
    User.statusLens.expectLawful(wholes: [guest], parts: ["", "Away"])
}
