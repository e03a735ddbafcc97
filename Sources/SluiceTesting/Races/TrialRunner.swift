import Sluice

/// Takes a store through the steps of a plan, and watches the invariants.
final class TrialRunner<State> {
    private let scenario: RaceScenario<State>
    private let chance: Chance
    private var trial: Trial

    init(_ scenario: RaceScenario<State>, plan: Plan, chance: Chance) {
        self.scenario = scenario
        self.chance = chance
        trial = Trial(plan: plan, hasInvariants: !(scenario.constant.isEmpty && scenario.final.isEmpty))
    }

    private var plan: Plan { trial.plan }
    private var queue: JobQueue { chance.clock.scheduler.queue }

    func run(at line: SourceLine) -> Trial {
        let harness = makeHarness(at: line)
        defer { harness.end() }
        check(scenario.constant, harness.context.state, harness.journal)
        for index in plan.steps ?? Array(scenario.steps.indices) where scenario.steps.indices.contains(index)
        {
            pause(before: index, harness)
            guard trial.violation == nil else { return trial }
            take(index, harness)
        }
        harness.advance(atMost: scenario.horizon) { trial.violation == nil }
        if !scenario.allowsRunningEffects && !harness.runningEffects.isEmpty {
            let running = harness.runningEffectsText
            note(.unfinished, harness.journal) { Text.section("An effect never ended:", running) }
        }
        check(scenario.final, harness.context.state, harness.journal)
        return trial
    }

    private func makeHarness(at line: SourceLine) -> Harness<State> {
        chance.reseed(plan.startSeed)
        queue.shuffle(seed: chance.next())
        let harness = Harness(
            scenario.initialState, scenario.reducer, scenario.middleware, clock: chance.clock,
            seed: chance.next(),
            at: line, onReduce: { [self] _, state, journal in check(scenario.constant, state, journal) },
            onIssue: { [self] issue, journal in
                note(.issue(issue.kind), journal) { ["The store reported an issue: \(issue)"] }
            }, onFailure: { [self] text, _ in note(.fault, nil) { [text] } })
        harness.journal.chance = chance
        harness.afterJob = { [self, journal = harness.journal, context = harness.context] in
            journal.addNotes()
            check(scenario.constant, context.state, journal)
        }
        return harness
    }

    /// With no pause, a step can come before effects have begun or between their hops, as a second tap can.
    private func pause(before index: Int, _ harness: Harness<State>) {
        var random = SplitMix(seed: plan.pauseSeed(ofStep: index))
        let pause = random.duration(in: scenario.steps[index].pauses)
        guard pause == .zero else { return harness.advance(by: pause) }
        harness.settle(limit: random.next(below: 2) == 0 ? 0 : random.next(below: 16))
    }

    private func take(_ index: Int, _ harness: Harness<State>) {
        guard let store = harness.store else { return }
        let first = harness.journal.entries.count
        trial.steps.append(index)
        queue.shuffle(seed: plan.orderSeed(ofStep: index))
        chance.reseed(plan.choiceSeed(ofStep: index))
        scenario.steps[index].act(store)
        chance.reseed(plan.serviceSeed(ofStep: index))
        trial.events += harness.journal.entries[first...].compactMap(\.message).filter {
            $0.kind == .event && $0.cause.parent == nil && $0.cause.effect == nil
        }
        harness.afterJob()
    }

    private func check(_ invariants: [RaceScenario<State>.Invariant], _ state: State, _ journal: Journal) {
        guard trial.violation == nil, let broken = invariants.first(where: { !$0.holds(state) }) else {
            return
        }
        note(.invariant(broken.name), journal) { [initial = scenario.initialState] in
            ["The invariant \(Text.value(broken.name)) was broken."]
                + Text.section("The state by then (initial → actual):", Text.diff(from: initial, to: state))
        }
    }

    private func note(_ kind: Violation.Kind, _ journal: Journal?, text: @escaping () -> [String]) {
        guard trial.violation == nil else { return }
        trial.violation = Violation(kind: kind, story: journal?.entries[...] ?? [], text: text)
    }
}
