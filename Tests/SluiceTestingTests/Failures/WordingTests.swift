import Sluice
import SluiceTesting
import Testing

struct WordingTests {
    @Test func `A wrong state shows the diff and the causes at the line of the expectation`() {
        var line = 0
        let found = failures {
            let store = Search.store()
            store.type("up")
            store.advance(by: .seconds(1))
            line = #line + 1
            store.expect(Search.Action.found(["UP"])) { $0.results = ["Up"] }
        }
        let expected = """
            The state after Search.Action.found(["UP"]) is not as expected (expected → actual):
                ~ results[0]: "Up" → "UP"
                ~ isLoading: true → false
            Caused by:
                  0 s  event Search.Event.didType("up")
                  0 s  effect "search" (File:n) started
                0.3 s  action Search.Action.found(["UP"])
            Make these changes in the closure, or correct the reducer.
            """
        #expect(found.text == expected)
        #expect(found.map(\.line) == [line])
    }

    @Test func `A wrong action shows both and where they differ`() {
        let found = failures {
            let store = Search.store()
            store.dispatch(Search.Event.didType("up"))
            store.expect(Search.Action.setQuery("down"))
            store.finish(allowingRunningEffects: true)
        }
        let expected = """
            Expected Search.Action.setQuery("down"), but the next action was Search.Action.setQuery("up").
            Difference (expected → actual):
                ~ setQuery: "down" → "up"
            Caused by:
                0 s  event Search.Event.didType("up")
                0 s  action Search.Action.setQuery("up")
            Expect the actions in the order they were reduced, or correct what sends this one.
            """
        #expect(found.text == expected)
    }

    @Test func `An action of another type than the expected one is shown with no difference`() {
        let found = failures {
            let store = Search.store()
            store.dispatch(Search.Event.didType("up"))
            store.expect(Count.self)
            store.finish(allowingRunningEffects: true)
        }
        let beginning = """
            Expected an action of the type Count, but the next action was Search.Action.setQuery("up").
            Caused by:
            """
        #expect(found.text.hasPrefix(beginning))
    }

    @Test func `An action that has not come says how far to advance`() {
        let found = failures {
            let store = Search.store()
            store.type("up")
            store.advance(by: .milliseconds(250))
            store.expect(Search.Action.found(["UP"]))
            store.finish(allowingRunningEffects: true)
        }
        let expected = """
            Expected Search.Action.found(["UP"]), but no such action has been reduced.
            Running:
                effect "search" (File:n), caused by:
                    0 s  event Search.Event.didType("up")
                    0 s  effect "search" (File:n) started
            The next timer is due in 0.05 s. Call advance(by:) to reach it.
            """
        #expect(found.text == expected)
    }

    @Test func `An action that cannot come says so`() {
        let found = failures { Search.store().expect(SideEffectError.self) }
        let expected = """
            Expected an action of the type SideEffectError, but no such action has been reduced.
            No effect is running, so nothing more will come by itself.
            """
        #expect(found.text == expected)
    }

    @Test func `An unexpected action is shown with its changes at the step that led to it`() {
        var line = 0
        let found = failures {
            let store = Search.store()
            line = #line + 1
            store.dispatch(Search.Event.didType("up"))
            store.advance(by: .milliseconds(1))
            store.finish(allowingRunningEffects: true)
        }
        let expected = """
            This step led to 1 action that the test did not expect:
                Search.Action.setQuery("up")
                    ~ query: "" → "up"
                    ~ isLoading: false → true
            Caused by:
                0 s  event Search.Event.didType("up")
                0 s  action Search.Action.setQuery("up")
            Call expect(_:changes:) for each before the next step, or set strictness to .relaxed.
            """
        #expect(found.text == expected)
        #expect(found.map(\.line) == [line])
    }

    @Test func `An effect left running fails on release at the step that started it`() {
        var line = 0
        let found = failures {
            let store = Search.store()
            line = #line + 1
            store.dispatch(Search.Event.didType("up"))
            store.expect(Search.Action.setQuery("up")) { ($0.query, $0.isLoading) = ("up", true) }
        }
        let expected = """
            The test ended with 1 effect still running:
                effect "search" (File:n), caused by:
                    0 s  event Search.Event.didType("up")
                    0 s  effect "search" (File:n) started
            The next timer is due in 0.3 s. Call advance(by:) to reach it.
            For an effect that never ends, call finish(allowingRunningEffects: true).
            """
        #expect(found.text == expected)
        #expect(found.map(\.line) == [line])
    }

    @Test func `An issue of the store fails even a relaxed test`() {
        let found = failures { Search.store(strictness: .relaxed).dispatch(Tap()) }
        #expect(found.count == 1)
        #expect(found.text.hasPrefix("The store reported an issue: No middleware took the event Tap"))
        let ending = """
            Caused by:
                0 s  event Tap
            If the test means to provoke this, call expectIssue(.untakenMessage) before the next step.
            """
        #expect(found.text.hasSuffix(ending))
    }

    @Test func `A wait for what never arrives gives up`() async {
        let found = await asyncFailures {
            let store = Search.store(clock: TestClock(hangLimit: .milliseconds(20)), strictness: .relaxed)
            store.type("up")
            await store.waitFor(Search.Action.failed)
        }
        let expected = """
            Gave up waiting for Search.Action.failed after 0.02 s of real time.
            Running:
                effect "search" (File:n), caused by:
                    0 s  event Search.Event.didType("up")
                    0 s  effect "search" (File:n) started
            Virtual time stands still during a wait. The next timer is due in 0.3 s. Call advance(by:) to reach it.
            """
        #expect(found.text == expected)
    }

    @Test func `dispatchAndWait gives up on an effect that never ends`() async {
        let found = await asyncFailures {
            let poll = ActionStream.run { send in
                while true { try await send.clock.sleep(for: .seconds(600)) }
            }
            let middleware = Pipeline<Int>.on(event: Tap.self) { $1.run(poll) }
            let store = TestStore(
                initialState: 0, feature: Feature { middleware }, strictness: .relaxed)
            await store.dispatchAndWait(Tap())
        }
        let expected = """
            Gave up waiting for the effects of Tap after an hour of virtual time.
            Run work that never ends through context.detached(), which dispatchAndWait leaves alone.
            """
        #expect(found.text == expected)
    }

    @Test func `An effect that spins fails the test rather than hang it`() {
        let found = failures {
            let clock = TestClock(hangLimit: .milliseconds(20))
            let store = TestStore(
                initialState: 0, feature: Feature { Count.reducer }, clock: clock, strictness: .relaxed)
            store.context.run(.run { send in while true { try await send.clock.sleep(for: .zero) } })
            store.advance(by: .seconds(1))
        }
        let expected = """
            The store did not settle within 0.02 s of real time.
            Running:
                effect (File:n)
            An effect loops without waiting. Make it sleep on send.clock in each turn.
            """
        #expect(found.text == expected)
    }

    @Test func `Misuse of the kit is named`() {
        final class Model {}
        let found = failures {
            let store = Search.store()
            store.advance(by: .milliseconds(-1_500))
            store.expectIssue(.runawayChain)
            store.finish()
            store.dispatch(Tap())
            TestStore(initialState: Model(), feature: Feature { Reducer { (_, _: Count) in } }).trigger(
                Count.add(1))
        }
        let expected = [
            "Time cannot go back: the test advanced by -1.5 s.",
            "Expected an issue of the kind runawayChain, but the store reported none in the last step.",
            "The test store has finished. Move this step before the call to finish().",
            "WordingTests.Model is a class, so the state before an action cannot be kept and compared.",
        ]
        #expect(found.headlines == expected)
    }

    @Test func `A secret is compared but never shown`() {
        struct Login { var token = Secret("") }
        struct SignIn: ActionProtocol { let token: Secret<String> }
        let found = failures {
            ReducerTest(
                Reducer<Login> { (login, action: SignIn) in login.token = action.token }, given: Login()
            )
            .when(SignIn(token: Secret("hunter2"))) { $0.token = Secret("hunter3") }
        }
        #expect(found.count == 1)
        #expect(found.text.contains("token"))
        #expect(!found.text.contains("hunter"))
    }
}
