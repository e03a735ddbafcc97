import Foundation
import Sluice
import Testing

struct TrapTests {
    enum Misuse: CaseIterable, Codable {
        case dispatch, trigger, run, readState, subscribe, triggerThroughContext, readThroughContext, getState

        func commit(on store: Store<Notes>, context: MiddlewareContext<Notes>) {
            switch self {
            case .dispatch: store.dispatch(Tap())
            case .trigger: store.trigger(Note(""))
            case .run: store.run(.empty)
            case .readState: _ = store.state
            case .subscribe: _ = store.subscribe { _ in }
            case .triggerThroughContext: context.trigger(Note(""))
            case .readThroughContext: _ = context.state
            case .getState: _ = context.getState()
            }
        }
    }

    actor Room {
        lazy var store = Store(initialState: [], reducer: .notes, on: self)

        func leak() -> Unchecked<Store<Notes>> { Unchecked(store) }
    }

    private func pointsToTheInbox(_ result: ExitTest.Result?) -> Bool {
        let text = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
        return text.contains("off the store's actor") && text.contains("store.inbox")
    }

    @Test(arguments: Misuse.allCases)
    func
        `The framework traps for one thing only: use of a store, context or synchronous getState off its actor`(
            misuse: Misuse
        ) async
    {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            [misuse = misuse as Misuse] in
            await MainActor.run {
                let store = makeNotebook()
                let leaked = Unchecked((store, MiddlewareContext(store)))
                onAnotherThread { leaked.value.map(misuse.commit) }
            }
        }
        #expect(pointsToTheInbox(result))
    }

    @Test func `Using a store from another thread traps while it is handling a message too`() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            await MainActor.run {
                let store = makeNotebook {
                    Pipeline.on(event: Tap.self) { _, context in
                        onAnotherThread { [leaked = Unchecked(context)] in leaked.value?.trigger(Note("")) }
                    }
                }
                store.dispatch(Tap())
            }
        }
        #expect(pointsToTheInbox(result))
    }

    @Test func `Using the store of one actor from another traps`() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let room = Room()
            let leaked = await room.leak()
            await MainActor.run { withExtendedLifetime(room) { leaked.value?.trigger(Note("")) } }
        }
        #expect(pointsToTheInbox(result))
    }

    @MainActor @Test(arguments: Misuse.allCases)
    func `A plain callback on the main queue is on the main actor`(use: Misuse) async {
        let store = makeNotebook { Pipeline.notingTaps }
        let leaked = Unchecked((store, MiddlewareContext(store)))
        await withCheckedContinuation { continuation in
            DispatchQueue.main.async {
                leaked.value.map(use.commit)
                store.trigger(Note("survived"))
                continuation.resume()
            }
        }
        #expect(store.state.last == "survived")
    }

    @MainActor @Test func `The inbox can be taken from a store or a context on any thread`() async {
        let store = makeNotebook { Pipeline.notingTaps }
        let leaked = Unchecked((store: store, context: MiddlewareContext(store)))
        onAnotherThread {
            leaked.value?.store.inbox.trigger(Note("store"))
            leaked.value?.context.inbox.trigger(Note("context"))
        }
        await store.inbox.dispatchAndWait(Tap("end"))
        #expect(store.state == ["store", "context", "end"])
    }

    @Test func `Reading the state while a reducer has it stops the program rather than show it half written`()
        async
    {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            await MainActor.run {
                let context = Unchecked<MiddlewareContext<Int>>(nil)
                let store = Store(
                    initialState: 0,
                    reducer: Reducer { (count, _: Note) in count = context.value?.state ?? 0 })
                context.value = MiddlewareContext(store)
                store.trigger(Note(""))
            }
        }
        let text = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
        #expect(text.contains("while a reducer was changing it"))
    }

    @Test
    func `A context that is used while its actor and that actor's executor are being freed does nothing`()
        async
    {
        final class QueueExecutor: SerialExecutor {
            let queue = DispatchQueue(label: "host")

            func enqueue(_ job: consuming ExecutorJob) {
                let (job, executor) = (UnownedJob(job), asUnownedSerialExecutor())
                queue.async { job.runSynchronously(on: executor) }
            }
        }
        final class LastWords {
            let context: MiddlewareContext<Notes>
            let heard: AsyncStream<Notes>.Continuation

            init(_ context: MiddlewareContext<Notes>, heard: AsyncStream<Notes>.Continuation) {
                (self.context, self.heard) = (context, heard)
            }

            deinit {
                context.trigger(Note("late"))
                heard.yield(context.state)
            }
        }
        actor Host {
            let executor = QueueExecutor()
            var lastWords: LastWords?
            lazy var store = Store(initialState: [], reducer: .notes, on: self)

            nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

            func prepare(_ heard: AsyncStream<Notes>.Continuation) {
                lastWords = LastWords(MiddlewareContext(store), heard: heard)
            }
        }
        let (states, heard) = AsyncStream.makeStream(of: Notes.self)
        await Host().prepare(heard)
        let last = await states.first { _ in true }
        #expect(last == [])
    }
}
