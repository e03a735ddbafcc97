/// A message that waits its turn.
struct Envelope<Content> {
    let message: Content
    let label: Label
}

/// What travels beside a message.
struct Label {
    let cause: Cause
    let sender: Instance
    /// The piece of an effect that sent it, whose cancellation takes it back.
    let job: Job?
    let link: LoopGuard.Link

    @inline(__always) init(_ cause: Cause, _ sender: Instance, _ job: Job?, _ link: LoopGuard.Link) {
        self.cause = cause
        self.sender = sender
        self.job = job
        self.link = link
    }
}
