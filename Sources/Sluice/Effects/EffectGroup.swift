/// Everything in one instance that has one id, and the queue of those that wait their turn.
final class EffectGroup {
    /// A job stays until what it sent has been handled, so that a cancel still reaches that.
    private var members = Roster<KeyedJob>()
    /// How many members have yet to end.
    var unfinished = 0
    /// Tickets rather than jobs, so that one that is cancelled is freed without first reaching the front.
    private var waiting = Queue<UInt64>()
    private var turnsTaken = 0
    private var isHeld = false

    var isEmpty: Bool { members.isEmpty }

    /// Returns the job's ticket.
    func join(_ job: KeyedJob) -> UInt64 {
        unfinished += 1
        return members.add(job)
    }

    func leave(_ ticket: UInt64) { members.remove(ticket) }

    /// Cancels members oldest first, and lets none that waits, here or in another group, start in between.
    func cancel(where isChosen: (KeyedJob) -> Bool) {
        let chosen = members.all.filter(isChosen)
        let wasHeld = exchange(&isHeld, with: true)
        for job in chosen { job.markCancelled() }
        for job in chosen {
            leave(job.ticket)
            job.cancel()
        }
        isHeld = wasHeld
        giveTurns()
    }

    func wait(_ ticket: UInt64) {
        waiting.push(ticket)
        giveTurns()
    }

    func endTurn() {
        turnsTaken -= 1
        giveTurns()
    }

    /// A loop rather than recursion, so that a long queue of streams that end at once does not overflow the stack.
    func giveTurns() {
        if exchange(&isHeld, with: true) { return }
        while let ticket = waiting.first {
            guard let next = members[ticket], !next.willBeCancelled else {
                _ = waiting.removeFirst()
                continue
            }
            guard turnsTaken < next.limit else { break }
            _ = waiting.removeFirst()
            turnsTaken += 1
            next.takeTurn()
        }
        isHeld = false
    }
}
