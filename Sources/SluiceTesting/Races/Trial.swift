import Sluice

/// One run of a scenario under one plan.
struct Trial {
    let plan: Plan
    /// The steps that it took before it ended.
    var steps: [Int] = []
    /// What those steps dispatched.
    var events: [MessageRecord] = []
    var violation: Violation?
    var hasInvariants = true
    /// Whether work left the test's executor, so that the plan did not decide everything.
    var hasEscaped = false

    /// Every task made during a run inherits one, so that one which outlives the run gives itself away.
    @TaskLocal private static var marker: Marker?

    private final class Marker: Sendable {}

    static func run<State>(_ plan: Plan, at line: SourceLine, _ makeScenario: (Chance) -> RaceScenario<State>)
        -> Trial
    {
        let chance = Chance(seed: plan.seed)
        var marker = Marker()
        var trial = $marker.withValue(marker) {
            TrialRunner(makeScenario(chance), plan: plan, chance: chance).run(at: line)
        }
        trial.hasEscaped = !isKnownUniquelyReferenced(&marker) || chance.clock.scheduler.queue.hadStrayJob
        return trial
    }
}

/// The first thing that went wrong in a run.
struct Violation {
    enum Kind: Equatable {
        case invariant(String)
        case issue(StoreIssue.Kind)
        case unfinished
        /// A hang, or a use of the store off its actor.
        case fault
    }

    let kind: Kind
    /// What had happened until then.
    let story: ArraySlice<Journal.Entry>
    /// What went wrong. It is put off because shrinking throws most violations away.
    let text: () -> [String]
}
