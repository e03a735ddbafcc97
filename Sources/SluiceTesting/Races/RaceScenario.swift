import Foundation
import Sluice
import SluicePlugins

/// A feature, what its user does, and what must stay true, for ``findRaces(runs:seed:fileID:filePath:line:in:)``.
///
/// A failing run is shrunk by leaving out steps, so an invariant must hold whichever of them happen.
public struct RaceScenario<State> {
    struct Step {
        let pauses: ClosedRange<Duration>
        let act: (Store<State>) -> Void
    }

    struct Invariant {
        let name: String
        let holds: (State) -> Bool
    }

    enum Start {
        case state(State)
        case recording(RecordingSource)
    }

    /// What only a `Codable` state can do with a recording.
    struct RecordingSource {
        let open: () throws -> (session: RecordedSession, state: State)
        let makeRecorder: (RecordingBuffer) -> Feature<State>
    }

    let start: Start
    let feature: Feature<State>
    private(set) var steps: [Step] = []
    private(set) var alwaysInvariants: [Invariant] = []
    private(set) var atRestInvariants: [Invariant] = []
    /// How long after the last step the store may take to come to rest.
    private(set) var timeToRest = Duration.seconds(3_600)
    private(set) var allowsRunningEffects = false

    /// Describes the store of a feature that each run makes.
    ///
    /// A message that nothing takes fails the run, so join the feature with lines that take what it sends upwards.
    public init(initialState: State, feature: Feature<State>) {
        start = .state(initialState)
        self.feature = feature
    }

    /// Runs a recording again: its events go through today's middleware and reducers, from its starting state.
    ///
    /// No `run` body or `listen` of the feature runs. Each is replaced, beneath its policies, by what its counterpart sent
    /// or threw in the recording: the effect that answered the same event or reply in the same instance, or that made
    /// the same request for server data. Dates, UUIDs and random numbers are the recorded ones. Timers really run, and
    /// no storage is reached.
    ///
    /// The first run keeps the recorded timing, and later runs make some replies late. An invariant for at rest is
    /// also checked wherever the store came to rest between two events. It is not held against a run that still waits
    /// for an answer which the recording lacks, as when the recording ended first.
    ///
    /// - Parameters:
    ///   - path: The recording. A path that is not absolute starts at the folder of the test's source file.
    ///   - feature: Today's feature for the whole of the recorded state.
    ///   - types: Private types of errors, and of messages that the feature takes only through a protocol.
    ///   - secretStandIns: Values for masked secrets, one for each type. `String` and `Int` need none.
    ///   - filePath: The caller's path.
    public init(
        recordedIn path: String, feature: Feature<State>, types: [any Decodable.Type] = [],
        secretStandIns: [any Sendable] = [], filePath: StaticString = #filePath
    ) where State: Codable {
        let source = RecordingSource {
            let session = try RecordedSession(
                file: URL(path, besideSourceFile: filePath), types: feature.reducer.replayedTypes + types,
                secretStandIns: secretStandIns)
            return (session, try session.startingState())
        } makeRecorder: { buffer in
            Feature { RecorderMiddleware<State>(to: buffer, payloads: .shown) }
        }
        start = .recording(source)
        self.feature = feature
        allowsRunningEffects = true
        timeToRest = .seconds(60)
    }

    /// Adds a script: these events in this order, each after a pause drawn from `pauses`.
    public func events(
        _ script: [any EventProtocol], pauses: ClosedRange<Duration> = .zero ... .seconds(1),
        fileID: StaticString = #fileID, line: UInt = #line
    ) -> RaceScenario {
        var scenario = self
        scenario.steps += script.map { event in
            Step(pauses: pauses) { $0.dispatch(event, fileID: fileID, line: line) }
        }
        return scenario
    }

    /// Adds `count` steps, each after a pause drawn from `pauses`, in which `generate` uses the store as a view would.
    ///
    /// It reads the state, chooses with the run's ``Chance``, and dispatches to the store or to a child. Shrinking
    /// calls it again rather than repeating what it sent, so it never does what the state of that run forbids.
    public func events(
        count: Int, pauses: ClosedRange<Duration> = .zero ... .seconds(1),
        generate: @escaping (Store<State>) -> Void
    ) -> RaceScenario {
        var scenario = self
        scenario.steps += repeatElement(Step(pauses: pauses, act: generate), count: max(count, 0))
        return scenario
    }

    /// Adds an invariant that is checked after every action, and after every piece of work that an effect does.
    public func always(_ name: String, _ holds: @escaping (State) -> Bool) -> RaceScenario {
        var scenario = self
        scenario.alwaysInvariants.append(Invariant(name: name, holds: holds))
        return scenario
    }

    /// Adds an invariant that is checked when the last step is over and time has run until nothing is left to do.
    public func atRest(_ name: String, _ holds: @escaping (State) -> Bool) -> RaceScenario {
        var scenario = self
        scenario.atRestInvariants.append(Invariant(name: name, holds: holds))
        return scenario
    }

    /// Allows effects that never end, such as a poll. The store counts as at rest `duration` after the last step.
    ///
    /// Without this, an effect that does not end fails the run.
    public func allowingRunningEffects(after duration: Duration) -> RaceScenario {
        var scenario = self
        scenario.timeToRest = duration
        scenario.allowsRunningEffects = true
        return scenario
    }
}
