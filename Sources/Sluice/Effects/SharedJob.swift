/// One call of `joining`, while it waits.
final class Joiner {
    fileprivate let number = uniqueNumber()
    let gate = Gate()
    fileprivate let caller: SendingJob
    fileprivate var work: SharedJob?
    /// Nil if the caller or the work was cancelled.
    var result: Result<any Sendable, any Error>?

    init(_ caller: SendingJob) {
        self.caller = caller
        caller.joiners[number] = self
    }

    /// Ends the wait, and cancels the work if nobody else wants it.
    func leave() {
        caller.joiners.remove(number)
        work.take()?.remove(self)
        gate.open()
    }
}

/// The root job of work that several effects wait for.
final class SharedJob: WrappingJob {
    struct Key: Hashable, Sendable {
        let id: EffectID
        /// The dependency that it is shared under, if any.
        var dependency: ObjectIdentifier?
    }

    var value: (any Sendable)?
    private let body: ActionStream
    private let key: Key
    private let valueType: Any.Type
    private var joiners = Roster<Joiner>()
    private var mustFinish = false
    private var result: Result<any Sendable, any Error>?

    init(_ body: ActionStream, _ key: Key, _ valueType: Any.Type, run: Run) {
        self.body = body
        self.key = key
        self.valueType = valueType
        super.init(run: run, parent: nil)
    }

    override func begin() {
        run.instance.effectTable.shared[key] = self
        launch(body)
    }

    func add(_ joiner: Joiner, expecting type: Any.Type, mustFinish: Bool, site: CallSite) {
        if let mistake = mistake(of: joiner, expecting: type) {
            let error = JoiningError(description: "The call of joining at \(site) \(mistake)")
            engine.issues.report(.fromMiddleware(error.description, cause: joiner.caller.run.cause))
            joiner.result = .failure(error)
            return joiner.leave()
        }
        joiners[joiner.number] = joiner
        joiner.work = self
        if mustFinish { self.mustFinish = true }
        // A monitor that heard of the start may have cancelled the caller.
        if joiner.caller.isOver { joiner.leave() }
    }

    private func mistake(of joiner: Joiner, expecting type: Any.Type) -> String? {
        if isWaiting(for: joiner.caller) {
            return "is inside the work that it would wait for. Make that request without joining."
        }
        if type == valueType { return nil }
        return """
            expects \(type), but the work with that id, from \(run.site), returns \(valueType). \
            Give them different ids, or one type of result.
            """
    }

    /// Whether `job` is this work, or work that it has joined, directly or through other work.
    private func isWaiting(for job: SendingJob) -> Bool {
        guard let work = job.parent as? SharedJob else { return false }
        return work === self || work.joiners.all.contains { isWaiting(for: $0.caller) }
    }

    fileprivate func remove(_ joiner: Joiner) {
        joiners.remove(joiner.number)
        if joiners.isEmpty && !mustFinish && !isOver { run.cancel() }
    }

    /// An error is the callers' to deal with. With none left, it becomes a `SideEffectError`.
    override func child(_ child: Job, endedWith outcome: EffectOutcome) {
        guard case .failed(let error) = outcome, !joiners.isEmpty else {
            result = value.map { .success($0) }
            return end(outcome)
        }
        result = .failure(error)
        run.caughtError = error
        end(.finished)
    }

    override func stop() {
        run.instance.effectTable.shared[key] = nil
        super.stop()
        for joiner in joiners.all {
            joiner.result = result
            joiner.leave()
        }
    }
}

private struct JoiningError: Error, CustomStringConvertible {
    let description: String
}
