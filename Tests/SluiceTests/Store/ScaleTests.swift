import Foundation
import Sluice
import Testing

struct ScaleTests {
    struct Library { var shelf = Shelf() }
    struct Shelf { var numbers = Array(repeating: 0, count: 100_000) }

    /// An actor whose jobs each run on a thread with a small stack.
    actor SmallStack {
        final class Executor: SerialExecutor {
            func enqueue(_ job: consuming ExecutorJob) {
                let job = UnownedJob(job)
                let thread = Thread { job.runSynchronously(on: self.asUnownedSerialExecutor()) }
                thread.stackSize = 512 * 1_024
                thread.start()
            }
        }

        private let executor = Executor()
        nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

        func countThroughALargeApp() -> Int {
            let reducer = (0..<1_000).reduce(Reducer<Int>.empty) { all, _ in
                all <> Reducer { (count, _: Note) in count += 1 }
            }
            let pipeline = (0..<200).reduce(Pipeline<Int>.empty) { all, _ in all <> PassOn() }
            let answer = Pipeline<Int>.on(event: Tap.self) { $1.trigger(Note("")) }
            let store = Store(initialState: 0, reducer: reducer, middleware: pipeline <> answer, on: self)
            store.dispatch(Tap())
            return store.state
        }
    }

    struct PassOn: EventMiddleware, ActionMiddleware {
        func handle(event: any EventProtocol, context: MiddlewareContext<Int>, next: NextEvent) {
            next(event)
        }
        func handle(action: any ActionProtocol, context: MiddlewareContext<Int>, next: NextAction) {
            next(action)
        }
    }

    @Test func `1,000 reducers and 200 catch-all middleware run on a 512 KB stack`() async {
        await #expect(processExitsWith: .success) {
            let count = await SmallStack().countThroughALargeApp()
            precondition(count == 1_000)
        }
    }

    @MainActor @Test func `Editing one element of a 100,000-element array copies nothing`() {
        let addresses = Journal<UInt>()
        let edit = Reducer<[Int]> { (numbers, _: Note) in
            addresses.add(numbers.withUnsafeBufferPointer { UInt(bitPattern: $0.baseAddress) })
            numbers[7] += 1
            addresses.add(numbers.withUnsafeBufferPointer { UInt(bitPattern: $0.baseAddress) })
        }
        let element = Reducer<Int> { (number, _: Note) in number += 1 }
        var reads = 0
        let store = Store(
            initialState: Library(),
            reducer: edit.lift(\Shelf.numbers).lift(\.shelf) <> element.lift(\.shelf.numbers[7]),
            middleware: Pipeline<Shelf>.on(action: Note.self) { reads += $1.state.numbers.count }.lift(
                \.shelf))
        let subscriptions = [
            store.subscribe { reads += $0.shelf.numbers.count },
            store.subscribe(to: \.shelf.numbers.count) { reads += $0 },
        ]
        // The first edit may copy, since the caller can still be holding the initial state.
        store.trigger(Note(""))
        withExtendedLifetime(subscriptions) {
            for _ in 0..<5 {
                reads += store.state.shelf.numbers.count
                store.trigger(Note(""))
            }
        }
        #expect(store.state.shelf.numbers[7] == 12)
        #expect(Set(addresses.entries.dropFirst()).count == 1)
    }

    @MainActor @Test func `Each of hundreds of types finds its own route`() {
        struct Next<Previous>: ActionProtocol {}
        func chain<Previous>(after _: Previous.Type, length: Int) -> [(any ActionProtocol, Reducer<[Int]>)] {
            guard length > 0 else { return [] }
            let reducer = Reducer<[Int]> { (numbers, _: Next<Previous>) in numbers.append(length) }
            return chain(after: Next<Previous>.self, length: length - 1) + [(Next<Previous>(), reducer)]
        }
        let features = chain(after: Void.self, length: 200)
        let store = Store(initialState: [], reducer: features.map(\.1).reduce(.empty, <>))
        store.trigger(features.map(\.0) + features.map(\.0))
        #expect(store.state == Array(1...200) + Array(1...200))
    }
}
