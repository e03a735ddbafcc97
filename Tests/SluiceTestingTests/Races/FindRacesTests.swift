import Sluice
import SluicePlugins
import SluiceTesting
import Testing

struct FindRacesTests {
    private func scenario(onTap stream: ActionStream, taps: Int = 1) -> RaceScenario<Int> {
        let middleware = Pipeline<Int>.on(event: Tap.self) { $1.run(stream) }
        return RaceScenario(
            initialState: 0,
            feature: Feature {
                middleware
                Count.reducer
            }
        )
        .events(Array(repeating: Tap(), count: taps))
    }

    /// Every order in which the runs reduce the actions of a stream.
    private func orders(of stream: ActionStream) -> Set<Int> {
        var orders: Set<Int> = []
        let digits = Reducer<Int> { (number, action: Count) in
            if case .add(let digit) = action { number = number * 10 + digit }
        }
        findRaces { _ in
            RaceScenario(
                initialState: 0,
                feature: Feature {
                    Pipeline.onStart { $0.run(stream) }
                    digits
                }
            )
            .atRest("the order is noted") { orders.insert($0).memberAfterInsert > 0 }
        }
        return orders
    }

    @Test func `Work off the actor is run in every order`() {
        actor Service {
            var calls = 0
            func reply(_ digit: Int) -> Count {
                calls += 1
                return .add(digit)
            }
        }
        let requests = (1...3).map { digit in ActionStream.run { await $0(await Service().reply(digit)) } }
        #expect(orders(of: .merge(requests)) == [123, 132, 213, 231, 312, 321])
    }

    @Test func `Timers that are due together fire in either order`() {
        #expect(orders(of: .merge((1...2).map { .just(Count.add($0)).delay(.seconds(1)) })) == [12, 21])
    }

    @Test func `Bodies begin in the order that a real store promises`() {
        #expect(orders(of: .merge((1...3).map { digit in .run { await $0(Count.add(digit)) } })) == [123])
    }

    @Test @MainActor func `A main actor test finds no order that a real store cannot have`() {
        let bodies = [1, 3].map { first in
            ActionStream.run { send in for digit in first...first + 1 { await send(Count.add(digit)) } }
        }
        #expect(orders(of: .merge(bodies)) == [1234])
    }

    @Test @MainActor func `A main actor test may use main actor services`() {
        let found = race { chance in
            let service = { @MainActor @Sendable in
                try await chance.delay()
                return Count.add(1)
            }
            return scenario(onTap: .run { await $0(try await service()) }, taps: 5).always("below 3") {
                $0 < 3
            }
        }
        #expect(found?.events.count == 3)
    }

    @Test func `A state between two actions counts`() {
        let found = race { _ in
            scenario(onTap: .just(Count.add(-1), Count.add(1))).always("not negative") { $0 >= 0 }
        }
        #expect(found?.events.count == 1)
    }

    @Test func `A generator reaches rows and the report names them`() {
        struct Board { var rows = [1: 0, 2: 0, 3: 0, 4: 0, 5: 0] }
        let rows = Scope(each: \Board.rows)
        let found = race { chance in
            let middleware = Pipeline(rows) {
                Pipeline<Int>.onStart { $0.run(.run { _ in try await chance.delay() }) }
                Pipeline<Int>.on(event: Tap.self) { $1.trigger(Count.add(1)) }
            }
            return RaceScenario(
                initialState: Board(),
                feature: Feature {
                    middleware
                    Count.reducer.lift(rows)
                }
            )
            .events(count: 20) { $0.child(rows, id: chance.pick(from: [1, 3, 5]) ?? 0)?.dispatch(Tap()) }
            .always("row 3 is tapped once at most") { $0.rows[3, default: 0] < 2 }
        }
        #expect(found?.description.contains("\n    Tap from rows[3]\n    Tap from rows[3]\nWhat") == true)
        #expect(found?.description.hasSuffix("Replay it with findRaces(seed: 0).") == true)
    }

    @Test func `A report names housekeeping messages once, and leaves out their values and effects`() {
        struct Upkeep: ActionProtocol, Hashable, Housekeeping { var page = 0 }
        let found = race { _ in
            let feature = Feature<Int> {
                Pipeline.on(event: Tap.self) { _, context in
                    context.run(
                        .just(Upkeep(page: 1), Upkeep(page: 2), Count.add(1)).cancellable(id: Upkeep()))
                }
                Reducer { (_, _: Upkeep) in }
                Count.reducer
            }
            return RaceScenario(initialState: 0, feature: feature)
                .events([Tap()], pauses: .zero ... .zero).always("zero") { $0 == 0 }
        }
        let ending = """
            What happened:
                0 s  event Tap
                0 s  action FindRacesTests.Upkeep
                0 s  action Count.add(1)
            Replay it with findRaces(seed: 0).
            """
        #expect(found?.description.hasSuffix(ending) == true, "\(found?.description ?? "")")
    }

    @Test func `An uncaught error fails a run`() {
        let found = race { chance in
            scenario(onTap: .run { _ in try chance.fail(probability: 0.1) }, taps: 5).always("true") { _ in
                true
            }
        }
        #expect(found?.description.hasPrefix("The store reported an issue: An effect for Tap failed") == true)
        #expect(found?.events.count == 1)
    }

    @Test func `An effect that never ends fails a run unless it is allowed`() {
        let poll = ActionStream.run { send in
            while true {
                try await send.clock.sleep(for: .seconds(600))
                await send(Count.add(1))
            }
        }
        let endless = scenario(onTap: poll).atRest("it polled twice") { $0 == 2 }
        #expect(race { _ in endless }?.description.hasPrefix("An effect never ended:") == true)
        findRaces(runs: 10) { _ in endless.allowingRunningEffects(after: .seconds(1_200)) }
    }

    @Test func `Work that escapes fails the test even when a timeout hides it`() {
        let gate = AsyncStream.makeStream(of: Void.self)
        let held = ActionStream.run { _ in await Task.detached { for await _ in gate.stream {} }.value }
        let found = failures {
            findRaces { _ in
                scenario(onTap: held.timeout(.seconds(1)).catch { _ in ActionStream.empty }).always("true") {
                    _ in true
                }
            }
        }
        gate.continuation.finish()
        let expected = """
            Work escaped the run with seed 0, so the seed does not decide what happens.
            It went to the main actor, a Task, a real clock or real I/O, or it did not end when it was cancelled.
            Make fake services nonisolated or actors of their own, and let them wait with chance.delay().
            """
        #expect(found.text == expected)
    }

    @Test func `A run that the seed does not decide is not passed off as replayable`() {
        var runs = 0
        let found = race { _ in
            runs += 1
            return scenario(onTap: .just(Count.add(runs))).always("zero") { $0 == 0 }
        }
        #expect(found?.description.contains("no seed can replay it") == true)
    }

    @Test func `A search that could not fail is refused`() {
        let found = failures {
            findRaces { _ in scenario(onTap: .empty) }
            findRaces(runs: 0) { _ in scenario(onTap: .empty).always("false") { _ in false } }
        }
        let expected = [
            "The scenario has no invariant. Add one with always(_:_:) or atRest(_:_:).",
            "findRaces was asked for 0 runs. Ask for at least one.",
        ]
        #expect(found.headlines == expected)
    }

    @Test func `Chance keeps to its ranges and its odds`() {
        let (delays, thrown) = (Locked<Set<Duration>>([]), Locked(0))
        findRaces(runs: 400) { chance in
            let request = ActionStream.run { _ in
                let delay = try await chance.clock.measure {
                    try await chance.delay(.milliseconds(5) ... .milliseconds(8))
                }
                delays.withLock { _ = $0.insert(delay) }
                try chance.fail(probability: 0)
                if (try? chance.fail(probability: 0.25)) == nil { thrown.withLock { $0 += 1 } }
            }
            return scenario(onTap: request).always("nothing is picked from nothing") { _ in
                chance.pick(from: [Int]()) == nil
            }
        }
        let (seen, count) = (delays.withLock { $0 }, thrown.withLock { $0 })
        #expect(seen == Set((5...8).map(Duration.milliseconds)))
        #expect((70...130).contains(count))
    }
}
