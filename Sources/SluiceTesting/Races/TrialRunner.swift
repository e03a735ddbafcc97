import Sluice

/// Takes a store through the steps of a plan, and watches the invariants.
final class TrialRunner<State> {
    private let scenario: RaceScenario<State>
    private let chance: Chance
    private let initialState: State
    private let history: StoreHistory
    /// Set for a recording, whose steps come before those of the scenario.
    private let world: RecordedWorld<State>?
    /// Set for a run that is recorded. It goes on after a violation, so that its effects get to answer.
    private let recorder: Feature<State>?
    private var trial: Trial
    /// For a recording: the invariants for at rest that held at the start or at a rest, and those that held at the last.
    private var everHeld: Set<String> = []
    private var lastHeld: Set<String> = []

    init(
        _ scenario: RaceScenario<State>, from state: State, plan: Plan, chance: Chance, at line: SourceLine,
        world: RecordedWorld<State>? = nil, recorder: Feature<State>? = nil
    ) {
        self.scenario = scenario
        self.chance = chance
        self.world = world
        self.recorder = recorder
        initialState = state
        history = StoreHistory(clock: chance.clock, line: line, notes: chance.notes)
        trial = Trial(plan: plan)
    }

    private var plan: Plan { trial.plan }
    private var queue: JobQueue { chance.clock.scheduler.queue }
    private var now: Duration { chance.clock.now.offset }
    private var recordedCount: Int { world?.session.steps.count ?? 0 }
    private var goesOn: Bool { (trial.violation == nil || recorder != nil) && world?.problem == nil }

    func run() -> Trial {
        let harness = makeHarness()
        defer { harness.end() }
        check(scenario.alwaysInvariants, harness.context.state)
        if world != nil { lastHeld = invariantsThatHold(in: initialState) }
        everHeld = lastHeld
        let all = 0..<recordedCount + scenario.steps.count
        for index in plan.steps ?? Array(all) where all.contains(index) && goesOn {
            if let world, index < recordedCount {
                takeRecorded(index, from: world, harness)
            } else {
                pause(before: index, harness)
                take(index, harness) { scenario.steps[index - recordedCount].act($0) }
            }
        }
        if let world { finishRecording(world, harness) } else { finish(harness) }
        return trial
    }

    private func finish(_ harness: Harness<State>) {
        guard goesOn else { return }
        harness.advance(atMost: scenario.timeToRest) { goesOn }
        if !scenario.allowsRunningEffects && !harness.runningEffects.isEmpty {
            let running = harness.runningEffectsText
            recordViolation(.unfinished) { Text.section("An effect never ended:", running) }
        }
        check(scenario.atRestInvariants, harness.context.state)
    }

    private func makeHarness() -> Harness<State> {
        chance.reseed(plan.startSeed)
        queue.shuffle(seed: chance.next())
        let outside = world.map { world in Feature { world } <> (recorder ?? .empty) }
        let harness = Harness(
            initialState, outside.map { $0 <> scenario.feature } ?? scenario.feature, history: history,
            seed: chance.next(), isRerun: world != nil,
            onReduce: { [self] _, state in check(scenario.alwaysInvariants, state) },
            onIssue: { [self] issue in
                recordViolation(.issue(issue.kind)) { ["The store reported an issue: \(issue)"] }
            },
            onFailure: { [self] text, _ in recordViolation(.hangOrMisuse) { [text] } })
        world?.store = harness.store
        harness.afterJob = { [self, context = harness.context] in
            history.addNotes()
            check(scenario.alwaysInvariants, context.state)
        }
        return harness
    }

    /// With no pause, a step can come before effects have begun or between their hops, as a second tap can.
    private func pause(before index: Int, _ harness: Harness<State>) {
        var random = SplitMix(seed: plan.pauseSeed(ofStep: index))
        let pause = random.duration(in: scenario.steps[index - recordedCount].pauses)
        guard pause == .zero else { return harness.advance(by: pause) }
        harness.settle(limit: random.next(below: 2) == 0 ? 0 : random.next(below: 16))
    }

    private func take(_ index: Int, _ harness: Harness<State>, act: (Store<State>) -> Void) {
        guard goesOn, let store = harness.store else { return }
        trial.steps.append(index)
        queue.shuffle(seed: plan.orderSeed(ofStep: index))
        chance.reseed(plan.choiceSeed(ofStep: index))
        let messages = history.messages { act(store) }
        chance.reseed(plan.serviceSeed(ofStep: index))
        trial.events += messages.filter {
            $0.kind == .event && $0.cause.isFromOutside && $0.cause.effect == nil
        }
        harness.afterJob()
    }

    private func check(_ invariants: [RaceScenario<State>.Invariant], _ state: State) {
        guard trial.violation == nil, let broken = invariants.first(where: { !$0.holds(state) }) else {
            return
        }
        recordViolation(.invariant(broken.name, hadHeld: everHeld.contains(broken.name))) { [initialState] in
            let changes = Text.diff(from: initialState, to: state)
            return ["The invariant \(Text.value(broken.name)) was broken."]
                + Text.section("The state by then (initial → actual):", changes)
        }
    }

    private func recordViolation(_ kind: Violation.Kind, text: @escaping () -> [String]) {
        guard trial.violation == nil else { return }
        let gaps = world?.gaps ?? []
        // The history of a hang has no end worth reading.
        trial.violation = Violation(kind: kind, entries: kind == .hangOrMisuse ? [] : history.entries) {
            text() + gaps
        }
    }
}

// MARK: Recordings

extension TrialRunner {
    private func takeRecorded(_ index: Int, from world: RecordedWorld<State>, _ harness: Harness<State>) {
        let step = world.session.steps[index]
        // The stream's own body sends it.
        if step.isFromStream { trial.steps.append(index) }
        advance(to: step.input.time, harness)
        guard !step.isFromStream else { return }
        if world.isAtRest {
            let earlier = exchange(&lastHeld, with: invariantsThatHold(in: harness.context.state))
            everHeld.formUnion(lastHeld)
            if !earlier.isSubset(of: lastHeld) { trial.suspectRests.append((trial.steps.count, now)) }
        }
        take(index, harness) { world.send(step.input, to: $0) }
    }

    private func finishRecording(_ world: RecordedWorld<State>, _ harness: Harness<State>) {
        let end = plan.end ?? world.session.end
        advance(to: end, harness)
        // A message from a stream may have been made late.
        let streamed = trial.steps.filter { $0 < recordedCount && world.session.steps[$0].isFromStream }
        let inputs = streamed.map { world.session.steps[$0].input }
        advance(to: inputs.map { $0.time + plan.delay(ofInput: $0.number) }.max() ?? end, harness)
        harness.advance(atMost: world.session.end - end + scenario.timeToRest) { goesOn && !world.isAtRest }
        if plan.steps == nil { trial.usage = world.usage }
        // One that is about the end of the recording has no reason to hold where a plan cuts that short.
        let due = scenario.atRestInvariants.filter { plan.end == nil || everHeld.contains($0.name) }
        let state = harness.context.state
        guard goesOn, !due.allSatisfy({ $0.holds(state) }) else { return }
        guard !world.isAtRest else { return check(due, state) }
        let waiting = world.inputsLeftWaiting
        trial.stepsLeftWaiting = trial.steps.filter {
            $0 < recordedCount && waiting.contains(world.session.steps[$0].input.number)
        }
    }

    private func advance(to time: Duration, _ harness: Harness<State>) {
        if goesOn { harness.advance(by: max(time - now, .zero)) { goesOn } }
    }

    private func invariantsThatHold(in state: State) -> Set<String> {
        Set(scenario.atRestInvariants.filter { $0.holds(state) }.map(\.name))
    }
}
