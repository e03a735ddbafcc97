/// A stream, and what takes its place if it fails: an action, another stream, or another attempt.
final class RecoveryJob: WrappingJob {
    private let stream: ActionStream
    private let recovery: ActionStream.Recovery
    private var failures = 0
    /// Only a retry needs it.
    private var attemptStart = StoreClock.Instant(offset: .zero)

    init(_ stream: ActionStream, _ recovery: ActionStream.Recovery, run: Run, parent: Job?) {
        self.stream = stream
        self.recovery = recovery
        super.init(run: run, parent: parent)
    }

    override func begin() {
        if case .retry = recovery { attemptStart = engine.clock.now }
        launch(stream)
    }

    override func child(_ child: Job, endedWith outcome: EffectOutcome) {
        guard case .failed(let error) = outcome, !isOnLastStream else { return end(outcome) }
        switch recovery {
        case .report(let action):
            if run.caughtError == nil { run.caughtError = error }
            launch(last: .just(action(error)))
        case .goOn(let stream): launch(last: stream(error))
        case .retry(let retries): retry(after: error, retries)
        }
    }

    private func retry(after error: any Error, _ retries: Retries) {
        let now = engine.clock.now
        if let healthy = retries.resetAfter, attemptStart.duration(to: now) >= healthy { failures = 0 }
        failures += 1
        guard failures <= retries.times, retries.shouldRetry(error) else { return end(.failed(error)) }
        attemptStart = now.advanced(by: retries.wait(after: failures, using: &engine.random))
        // Without the ids, an old request would come back from its wait and cancel a newer one.
        let pause = stream.coveringIDs.reduce(ActionStream.sleep(until: attemptStart)) {
            ActionStream(.keyed($0, $1, .always))
        }
        launch(.concat(pause, stream))
    }
}
