import Foundation
import Sluice
import SluicePlugins

/// Runs a scenario under many schedules, and fails the test with the shortest run that it finds to break an invariant.
///
/// ```swift
/// findRaces { chance in
///     let api = API { query in
///         try await chance.delay()
///         return [query]
///     }
///     return RaceScenario(initialState: Search(), feature: search().with(catalog, api))
///         .events([SearchEvent.didType("u"), SearchEvent.didType("up")])
///         .atRest("the results are for the query") { $0.results.allSatisfy($0.query.hasPrefix) }
/// }
/// ```
///
/// Runs differ in the pauses between events, in what ``Chance`` decides, and in the order of work that a real thread
/// pool could reorder. A `StoreIssue`, or an effect that never ends, fails a run as a broken invariant does.
///
/// Shrinking leaves out steps, so an invariant must hold whichever of them happen. Invariants are synchronous, so a
/// fake server that they read keeps its data behind a lock, and not in an actor. Work that escapes the test's steps
/// fails the run.
///
/// The report gives only the names of `Housekeeping` messages, such as a cache's own, and leaves out such effects.
///
/// A seed replays in any process if `chance` is the only source of randomness. So sort a set or a dictionary before you
/// pick from it, and take dates and UUIDs from the store's dependencies. The finder says so when its shrunk run does
/// not repeat.
///
/// - Parameters:
///   - runs: How many schedules to try. By default 200, or fewer for a recording of more than 100 steps.
///   - seed: The seed of the first run. Each later run has the next number. Pass a printed seed to replay it.
///   - fileID: The caller's file.
///   - filePath: The caller's path.
///   - line: The caller's line.
///   - scenario: Called afresh for each run, so make the services and the middleware inside it.
/// - Returns: The race that failed the test, if one did.
@discardableResult
public func findRaces<State>(
    runs: Int? = nil, seed: UInt64 = 0, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
    line: UInt = #line, in scenario: (Chance) -> RaceScenario<State>
) -> FoundRace? {
    let line = SourceLine(fileID, filePath, line)
    return withoutActuallyEscaping(scenario) { scenario in
        RaceFinder(trials: TrialMaker(scenario, at: line), line: line).search(runs: runs, from: seed)
    }
}

/// A run that went wrong, after shrinking.
public struct FoundRace: Sendable, CustomStringConvertible {
    /// The seed that replays it.
    public let seed: UInt64
    /// The events that are enough to bring it about.
    public let events: [any EventProtocol]
    /// The text that the test failed with.
    public let description: String
    let recording: Recording?

    /// Writes the shrunk run of a recording as a recording of its own, which fails in the same way in its first run.
    ///
    /// It holds the starting state, the events that are left and what came of them. A path that is not absolute starts
    /// at the folder of the test's source file.
    ///
    /// - Throws: If the scenario was not a recording, or the file cannot be written.
    public func saveRecording(to path: String, filePath: StaticString = #filePath) throws {
        guard let recording else {
            throw RecordingError("only a RaceScenario(recordedIn:) gives a recording")
        }
        try recording.data.write(to: URL(path, besideSourceFile: filePath), options: .atomic)
    }
}

private struct RaceFinder<State> {
    let trials: TrialMaker<State>
    let line: SourceLine
    let reporter = Reporter()

    private var isRecording: Bool { trials.recordedStepCount != nil }
    private var defaultRuns: Int { min(max(20_000 / max(trials.recordedStepCount ?? 0, 1), 5), 200) }

    func search(runs: Int?, from seed: UInt64) -> FoundRace? {
        if let runs, runs < 1 { return refuse("findRaces was asked for \(runs) runs. Ask for at least one.") }
        var (done, unjudged) = (0, 0)
        while done < runs ?? defaultRuns {
            let trial = trials.run(Plan(seed: seed &+ UInt64(done)))
            if let refusal = trial.refusal { return refuse(refusal) }
            if trial.hasEscaped && trial.violation?.kind != .hangOrMisuse { return refuse(escapeText(trial)) }
            // Shrinking a hang would wait out the hang limit again and again.
            if let violation = trial.violation {
                let shrinker = Shrinker(isRecording: isRecording, run: trials.run)
                return report(violation.kind == .hangOrMisuse ? trial : shrinker.shrink(trial), of: trial)
            }
            done += 1
            if trial.stepsLeftWaiting != nil { unjudged += 1 }
        }
        guard unjudged < done else {
            return refuse(
                Text.lines(["An invariant for at rest was broken, but no run came to rest."], trials.usage))
        }
        let rest = unjudged == 0 ? "" : ", though \(unjudged) never came to rest"
        if isRecording {
            reporter.note(Text.lines(["\(Text.count(done, "run")) passed\(rest)."], trials.usage))
        }
        return nil
    }

    private func refuse(_ text: String) -> FoundRace? {
        reporter.fail(text, at: line)
        return nil
    }

    private func report(_ trial: Trial, of original: Trial) -> FoundRace {
        let isRepeatable =
            trial.violation?.kind == .hangOrMisuse
            || Self.timeline(of: trials.runOnce(trial.plan)) == Self.timeline(of: trial)
        let events = "\(Text.count(trial.events.count, "event")), shrunk from \(original.events.count)"
        let summary = StoreHistory.summary(trial.violation?.entries ?? [])
        let text = Text.lines(
            trial.violation?.text() ?? [], Text.section("It takes \(events):", trial.events.map(\.text)),
            Text.section("What happened:", Text.abridged(summary, to: 80)),
            trial.violation?.kind == .unfinished ? [Self.unfinishedAdvice] : [],
            Array(trials.usage.prefix(1)),
            [isRepeatable ? "Replay it with findRaces(seed: \(trial.plan.seed))." : Self.unrepeatableAdvice])
        reporter.fail(text, at: line)
        let messages = trial.events.compactMap { $0.message as? any EventProtocol }
        let isWritable = isRecording && trial.violation?.kind != .hangOrMisuse
        var plan = trial.plan
        plan.end = trial.violation?.entries.last?.time
        let recording = isWritable ? trials.runOnce(plan, isRecorded: true).recording : nil
        return FoundRace(seed: trial.plan.seed, events: messages, description: text, recording: recording)
    }

    private static func timeline(of trial: Trial) -> [String] {
        StoreHistory.lines(trial.violation?.entries ?? [])
    }

    private func escapeText(_ trial: Trial) -> String {
        """
        Work escaped the run with seed \(trial.plan.seed), so the seed does not decide what happens.
        It went to the main actor, a Task, a real clock or real I/O, or it did not end when it was cancelled.
        Make fake services nonisolated or actors of their own, and let them wait with chance.delay().
        """
    }

    private static var unfinishedAdvice: String {
        "If it is meant to go on, add allowingRunningEffects(after:)."
    }

    private static var unrepeatableAdvice: String {
        """
        The same run went differently a second time, so no seed can replay it. Something that the seed does not \
        decide is at work: the order of a set or a dictionary, a UUID, a date, or a service made outside the scenario.
        """
    }
}
