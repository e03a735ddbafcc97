import Foundation
import Sluice
import SluicePlugins

/// The jobs that wait to run: first in, first out, unless the race finder shuffles them.
final class JobQueue: Sendable {
    struct Entry {
        let job: UnownedJob
        let isOnActor: Bool

        /// Whether this is the running job, hopping to the actor that it is already on.
        func continues(_ running: Entry?) -> Bool {
            guard let running, running.isOnActor, isOnActor else { return false }
            return unsafeBitCast(job, to: UInt.self) == unsafeBitCast(running.job, to: UInt.self)
        }
    }

    private struct Contents {
        var ordered: ArraySlice<Entry> = []
        /// Jobs that a real thread pool could run in any order. It is used only while shuffling.
        var unordered: [Entry] = []
        var running: Entry?
        /// The rest of the running job, after it hopped to the actor that it was already on.
        var continuation: Entry?
        /// Set while shuffling, with the thread of the test that asked for it.
        var shuffler: (random: SplitMix, thread: ObjectIdentifier)?
        var keepsOrder = false
        var hadJobFromOtherThread = false
        /// The thread that is running a job of the pool, if one is.
        var poolThread: ObjectIdentifier?
        var wasActorMisused = false

        mutating func take() -> Entry? {
            let choices = unordered.count + min(ordered.count, 1)
            let choice = unordered.isEmpty ? 0 : shuffler?.random.next(below: choices) ?? 0
            guard choice < unordered.count else { return ordered.popFirst() }
            unordered.swapAt(choice, unordered.count - 1)
            return unordered.removeLast()
        }
    }

    private let contents = Locked(Contents())
    private let activity: ActivitySignal

    init(activity: ActivitySignal) { self.activity = activity }

    private var thread: ObjectIdentifier { ObjectIdentifier(Thread.current) }

    func add(_ job: UnownedJob, isOnActor: Bool) {
        let entry = Entry(job: job, isOnActor: isOnActor)
        contents.withLock { contents in
            // A real task does not give up its actor to hop to that same actor, so nothing may come in between.
            if entry.continues(contents.running) {
                contents.continuation = entry
                return
            }
            guard let testThread = contents.shuffler?.thread else { return contents.ordered.append(entry) }
            if testThread != thread { contents.hadJobFromOtherThread = true }
            isOnActor || contents.keepsOrder
                ? contents.ordered.append(entry) : contents.unordered.append(entry)
        }
        activity.signal()
    }

    /// Takes the next job, which the caller runs before calling ``end()``.
    func begin(watchingForMisuse: Bool) -> Entry? {
        contents.withLock { contents in
            // A job that drives another test on the same clock must not run more jobs inside itself.
            guard contents.running == nil else { return nil }
            let entry = contents.take()
            contents.running = entry
            contents.poolThread = watchingForMisuse && entry?.isOnActor == false ? thread : nil
            return entry
        }
    }

    /// Returns the rest of the job, if there is any. The caller runs it at once, and calls this again.
    func end() -> Entry? {
        contents.withLock { contents in
            contents.running = contents.continuation.take()
            contents.poolThread = nil
            return contents.running
        }
    }

    // MARK: Misuse

    func noteUseOfTheActor() {
        contents.withLock { if $0.poolThread == thread { $0.wasActorMisused = true } }
    }

    /// Whether a job of the pool has used the store since the last call. A real store would have trapped.
    func takeMisuse() -> Bool { contents.withLock { exchange(&$0.wasActorMisused, with: false) } }

    // MARK: Shuffling

    func shuffle(seed: UInt64) {
        contents.withLock { $0.shuffler = (SplitMix(seed: seed), thread) }
    }

    var isShuffling: Bool { contents.withLock { $0.shuffler != nil } }

    /// Whether another thread has added a job since the shuffling began.
    var hadJobFromOtherThread: Bool { contents.withLock { $0.hadJobFromOtherThread } }

    /// Keeps the jobs that `body` adds out of the shuffle.
    func keepingOrder(_ body: () -> Void) {
        contents.withLock { $0.keepsOrder = true }
        body()
        contents.withLock { $0.keepsOrder = false }
    }
}
