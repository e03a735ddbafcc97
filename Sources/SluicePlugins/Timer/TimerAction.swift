import Sluice

/// Starts, stops, pauses or resumes a named timer. A ``TimerMiddleware`` takes it, and no reducer sees it.
///
/// Names are shared within one instance, and private to it.
public enum TimerAction: ActionProtocol {
    /// Starts a timer from now, in place of any that has this name.
    case start(String, TimerPlan)

    /// Ends a timer, if there is one of this name. No tick of it arrives afterwards.
    case stop(String)

    /// Holds a running timer, which keeps the time left until its next tick.
    case pause(String)

    /// Lets a paused timer go on. Every later tick is due later by the length of the pause.
    case resume(String)
}
