/// When a stream with an id may start.
enum Admission: Sendable {
    case always
    case replacing
    case ifIdle
    case inTurn(limit: Int)
}

/// A stream under an id.
///
/// It never cancels or waits for the jobs above it, so that policies stacked on one stream can share an id.
class KeyedJob: WrappingJob {
    final let id: EffectID
    private let stream: ActionStream
    private let admission: Admission
    private var group: EffectGroup?
    /// What its group knows it by.
    private(set) final var ticket: UInt64 = 0
    private var hasTurn = false

    init(_ stream: ActionStream, _ id: EffectID, _ admission: Admission, run: Run, parent: Job?) {
        self.stream = stream
        self.id = id
        self.admission = admission
        super.init(run: run, parent: parent)
    }

    final var limit: Int { if case .inTurn(let limit) = admission { limit } else { .max } }

    override func begin() {
        let group = run.instance.effectTable.group(for: id)
        self.group = group
        ticket = group.join(self)
        switch admission {
        case .always: break
        case .replacing: group.cancel { !isWithin($0) }
        case .ifIdle: if group.unfinished > lineage.count(where: { ($0 as? KeyedJob)?.id == id }) { cancel() }
        case .inTurn where isWithinTurn: break
        case .inTurn:
            group.wait(ticket)
            // Whoever ends the turn before it will start it.
            if !hasTurn && !isOver { run.keepCaller() }
            return
        }
        if isOver { return }
        guard group.unfinished > 1, isLastOfParent, repeatsAnAncestor else { return launch(stream) }
        group.unfinished -= 1
        group.leave(ticket)
        launch(last: stream)
    }

    /// Whether a job above does all that is left for this one to do. It then leaves the tree, so that a `catch` that
    /// returns its own stream under a policy does not nest.
    var repeatsAnAncestor: Bool {
        lineage.dropFirst().lazy.prefix { $0.hasOneStream }.contains { ($0 as? KeyedJob)?.id == id }
    }

    override func stop() {
        group?.unfinished -= 1
        super.stop()
    }

    final func takeTurn() {
        hasTurn = true
        launch(stream)
    }

    /// The next in line starts only now, so that what this one's failure sends comes before what that one does.
    override func didEnd() {
        guard let group = group.take() else { return }
        if hasTurn { endTurn(in: group) } else { group.giveTurns() }
        afterDelivery { [table = run.instance.effectTable, id, ticket] in
            group.leave(ticket)
            if group.isEmpty { table.removeGroup(group, for: id) }
        }
    }

    private var isWithinTurn: Bool {
        lineage.contains { job in
            (job as? KeyedJob).map { $0.hasTurn && $0.id == id } ?? false
        }
    }
}
