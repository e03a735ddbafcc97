/// The tasks of a store's effects, kept where any thread can cancel them the moment that the store is released.
///
/// It is no ``Roster``, because every effect passes through it, and hashing would show.
struct TaskRegistry: Sendable {
    typealias Ticket = Int

    private struct Contents {
        var tasks: [Task<Void, Never>?] = []
        var free: [Ticket] = []
        var isClosed = false
    }

    private let contents = Locked(Contents())

    /// Returns nil, having cancelled the task, if the store is gone.
    func add(_ task: Task<Void, Never>) -> Ticket? {
        let ticket: Ticket? = contents.withLock { contents in
            if contents.isClosed { return nil }
            guard let ticket = contents.free.popLast() else {
                contents.tasks.append(task)
                return contents.tasks.count - 1
            }
            contents.tasks[ticket] = task
            return ticket
        }
        if ticket == nil { task.cancel() }
        return ticket
    }

    func remove(_ ticket: Ticket) -> Task<Void, Never>? {
        contents.withLock { contents in
            if contents.isClosed { return nil }
            let task = contents.tasks[ticket].take()
            contents.free.append(ticket)
            if contents.free.count == contents.tasks.count && contents.free.count > 64 {
                contents = Contents()
            }
            return task
        }
    }

    func cancelAll() {
        let tasks = contents.withLock { exchange(&$0, with: Contents(isClosed: true)).tasks }
        for task in tasks { task?.cancel() }
    }
}
