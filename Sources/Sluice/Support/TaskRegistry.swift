/// The tasks of a store's effects, kept where any thread can cancel them the moment that the store is released.
struct TaskRegistry: Sendable {
    typealias Ticket = UInt64

    /// Nil once the store is gone.
    private let tasks = Locked<Roster<Task<Void, Never>>?>(Roster())

    /// Returns nil, having cancelled the task, if the store is gone.
    func add(_ task: Task<Void, Never>) -> Ticket? {
        let ticket = tasks.withLock { $0?.add(task) }
        if ticket == nil { task.cancel() }
        return ticket
    }

    func remove(_ ticket: Ticket) -> Task<Void, Never>? { tasks.withLock { $0?.remove(ticket) } }

    func cancelAll() {
        for task in tasks.withLock({ $0.take() })?.all ?? [] { task.cancel() }
    }
}
