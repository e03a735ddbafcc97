/// The message that a context was made for.
///
/// It is an object so that a context is two words.
final class Occasion {
    @exclusivity(unchecked) var cause: Cause?
    /// The instance that sent the message.
    @exclusivity(unchecked) var sender: Instance
    let isDetached: Bool

    init(cause: Cause?, sender: Instance, isDetached: Bool = false) {
        self.cause = cause
        self.sender = sender
        self.isDetached = isDetached
    }

    /// Makes `occasion` that of another message: in place, unless a context that was kept still holds it.
    static func renew(_ occasion: inout Occasion, cause: Cause, sender: Instance) {
        guard isKnownUniquelyReferenced(&occasion) else {
            occasion = Occasion(cause: cause, sender: sender)
            return
        }
        occasion.cause = cause
        if occasion.sender !== sender { occasion.sender = sender }
    }
}

/// The one occasion that all the stages share, from message to message.
struct OccasionCache {
    private var held: Occasion?
    private var pinned: Pinned<Occasion>?
    private var id: Cause.ID = 0

    @inline(__always) mutating func occasion(of cause: Cause, from sender: Instance) -> Pinned<Occasion> {
        if id != cause.id { renew(cause, sender) }
        return pinned.unsafelyUnwrapped
    }

    private mutating func renew(_ cause: Cause, _ sender: Instance) {
        id = cause.id
        if held == nil { held = Occasion(cause: nil, sender: sender) }
        Occasion.renew(&held!, cause: cause, sender: sender)
        pinned = held.map(Pinned.init)
    }
}
