import Sluice
import SluiceTesting
import Synchronization

private struct Refused: Error {}

/// Three quick taps and one debounced request, whose first attempt fails, second times out and third answers.
private func runScenario() -> Int {
    let middleware = Pipeline<Int>.on(event: Tap.self) { _, context in
        let attempts = Atomic(0)
        let request = ActionStream.run { send in
            let attempt = attempts.add(1, ordering: .relaxed).newValue
            try await send.clock.sleep(for: attempt == 2 ? .seconds(10) : .milliseconds(100))
            if attempt == 1 { throw Refused() }
            await send(Count.add(attempt))
        }
        context.run(
            request.timeout(.seconds(2)).retry(times: 2, jitter: 0.5).debounce(
                id: "tap", for: .milliseconds(300)))
    }
    let store = TestStore(initialState: 0, reducer: counter, middleware: middleware)
    for _ in 0..<3 {
        store.dispatch(Tap.add(1))
        store.advance(by: .milliseconds(100))
    }
    store.advance(by: .seconds(10))
    store.expect(Count.add(3)) { $0 = 3 }
    return store.state
}

@MainActor func testKit(_ report: Report) async {
    var total = 0
    await report.rate(
        "A test of debounce, retry and timeout",
        repeating(200, gain: 3, total: total) { total += runScenario() },
        atLeast: 2_000)
}
