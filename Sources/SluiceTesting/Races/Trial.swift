import Sluice
import SluicePlugins

/// One run of a scenario under one plan.
struct Trial {
    let plan: Plan
    /// The steps that it took before it ended.
    var steps: [Int] = []
    /// What those steps dispatched.
    var events: [MessageRecord] = []
    var violation: Violation?
    /// Why the scenario cannot be run at all.
    var refusal: String?
    /// For a recording: where the store rested with an invariant broken, by how many steps had been taken and when.
    var suspectRests: [(stepCount: Int, time: Duration)] = []
    /// For a recording: set if an invariant for at rest was broken while answers were missing, to the steps that asked.
    var stepsLeftWaiting: [Int]?
    var usage: [String] = []
    var recording: Recording?
    /// Whether work left the test's executor, so that the plan did not decide everything.
    var hasEscaped = false
}

/// The first thing that went wrong in a run.
struct Violation {
    enum Kind: Equatable {
        /// Without `hadHeld`, shrinking would drop every event of a recording for an invariant that is false at its start.
        case invariant(String, hadHeld: Bool)
        case issue(StoreIssue.Kind)
        case unfinished
        /// A hang, or a use of the store off its actor.
        case hangOrMisuse
    }

    let kind: Kind
    /// What had happened until then.
    let entries: [StoreHistory.Entry]
    /// What went wrong. It is formatted on demand, because shrinking discards most violations.
    let text: () -> [String]
}
