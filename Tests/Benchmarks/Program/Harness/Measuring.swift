import Foundation
import HeapCounter

/// Something to time. `run` does `operations` operations, and checks that they had their effect.
struct Trial {
    let operations: Int
    let run: @MainActor () async -> Void
}

/// The cost of one operation.
struct Cost {
    var nanoseconds = Double.infinity
    var allocations = 0.0
}

/// Times trials in turn, so that they share whatever else the machine is doing, and keeps the best round of each.
@MainActor
func measure(_ trials: [Trial], rounds: Int) async -> [Cost] {
    var costs = trials.map { _ in Cost() }
    for (index, trial) in trials.enumerated() {
        await trial.run()
        heap_start_counting()
        await trial.run()
        costs[index].allocations = Double(heap_stop_counting()) / Double(trial.operations)
    }
    for _ in 0..<rounds {
        for (index, trial) in trials.enumerated() {
            let start = ContinuousClock.now
            await trial.run()
            let nanoseconds = start.duration(to: .now) / .nanoseconds(1) / Double(trial.operations)
            costs[index].nanoseconds = min(costs[index].nanoseconds, nanoseconds)
        }
    }
    return costs
}

/// How many more bytes are allocated after `body` than before it, while what it returns is still held.
@MainActor
func bytesKept<Kept>(by body: @MainActor () async -> Kept) async -> Int {
    // What earlier workloads left to be freed later would count against this one.
    try? await Task.sleep(for: .milliseconds(200))
    let before = heap_bytes_in_use()
    let kept = await body()
    return withExtendedLifetime(kept) { Int(heap_bytes_in_use() - before) }
}

/// Ends the program if a workload did not do its work, since its time would then mean nothing.
func verify(_ actual: Int, is expected: Int, file: StaticString = #fileID, line: UInt = #line) {
    guard actual != expected else { return }
    print("\(file):\(line): the workload came to \(actual), not \(expected).")
    exit(1)
}

/// A trial that repeats `step`, each time adding `gain` to what `total` reads.
@MainActor @inline(__always)
func repeating(
    _ count: Int, gain: Int = 1, total: @autoclosure @escaping @MainActor () -> Int,
    _ step: @escaping @MainActor () -> Void
) -> Trial {
    Trial(operations: count) {
        let before = total()
        for _ in 0..<count { step() }
        verify(total() - before, is: count * gain)
    }
}

/// What "no memory kept" allows for the allocator's caches and new threads. The smallest allocation is 32 bytes, so a
/// leak of one for each of 50,000 operations is three times this.
let allocatorSlack = 524_288
