/// The messages of one kind that wait their turn.
///
/// Messages and labels are kept apart because a struct that holds an existential is copied about with `memcpy`.
struct MessageQueue<Content>: ~Copyable {
    private var messages = Queue<Content>()
    private var labels = Queue<Label>()

    @inline(__always) var count: Int { labels.count }

    @inline(__always) mutating func push(_ message: Content, _ label: consuming Label) {
        messages.push(copy message)
        labels.push(label)
    }

    /// The two halves of the first in line. There must be one.
    @inline(__always) mutating func removeFirstLabel() -> Label { labels.removeFirst() }
    @inline(__always) mutating func removeFirstMessage() -> Content { messages.removeFirst() }

    @inline(__always) mutating func trim() {
        messages.trim()
        labels.trim()
    }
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
