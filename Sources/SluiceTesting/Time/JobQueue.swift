import Foundation
import Sluice
import SluicePlugins

/// The jobs that wait to run: first in, first out, unless the race finder shuffles them.
final class JobQueue: Sendable {
    struct Entry {
        let job: UnownedJob
        let isOnActor: Bool

        /// Whether it is the task that is running on the actor, asking for the actor again.
        func continues(_ running: Entry?) -> Bool {
            guard let running, running.isOnActor, isOnActor else { return false }
            return unsafeBitCast(job, to: UInt.self) == unsafeBitCast(running.job, to: UInt.self)
        }
    }

    private struct Contents {
        var ordered: ArraySlice<Entry> = []
        /// Jobs that a real thread pool could run in any order. It is used only while shuffling.
        var loose: [Entry] = []
        var running: Entry?
        var sequel: Entry?
        var shuffler: SplitMix?
        var keepsOrder = false
        var shufflingThread: ObjectIdentifier?
        var hadStrayJob = false
        /// The thread that is running a job of the pool, if one is.
        var poolThread: ObjectIdentifier?
        var wasActorMisused = false

        mutating func take() -> Entry? {
            let choices = loose.count + min(ordered.count, 1)
            let choice = loose.isEmpty ? 0 : shuffler?.next(below: choices) ?? 0
            guard choice < loose.count else { return ordered.popFirst() }
            loose.swapAt(choice, loose.count - 1)
            return loose.removeLast()
        }
    }

    private let contents = Locked(Contents())
    private let bell: Bell

    init(bell: Bell) { self.bell = bell }

    private var thread: ObjectIdentifier { ObjectIdentifier(Thread.current) }

    func add(_ job: UnownedJob, isOnActor: Bool) {
        let entry = Entry(job: job, isOnActor: isOnActor)
        contents.withLock { contents in
            // A real task does not give up its actor to hop to that same actor, so nothing may come in between.
            if entry.continues(contents.running) {
                contents.sequel = entry
                return
            }
            guard let home = contents.shufflingThread else { return contents.ordered.append(entry) }
            if home != thread { contents.hadStrayJob = true }
            isOnActor || contents.keepsOrder ? contents.ordered.append(entry) : contents.loose.append(entry)
        }
        bell.ring()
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
            (contents.running, contents.sequel, contents.poolThread) = (contents.sequel, nil, nil)
            return contents.running
        }
    }

    // MARK: Misuse

    func noteUseOfTheActor() {
        contents.withLock { if $0.poolThread == thread { $0.wasActorMisused = true } }
    }

    /// Whether a job of the pool has used the store since the last call. A real store would have trapped.
    func takeMisuse() -> Bool {
        contents.withLock { contents in
            defer { contents.wasActorMisused = false }
            return contents.wasActorMisused
        }
    }

    // MARK: Shuffling

    func shuffle(seed: UInt64) {
        contents.withLock { ($0.shuffler, $0.shufflingThread) = (SplitMix(seed: seed), thread) }
    }

    var isShuffling: Bool { contents.withLock { $0.shuffler != nil } }

    /// Whether another thread has added a job since the shuffling began.
    var hadStrayJob: Bool { contents.withLock { $0.hadStrayJob } }

    /// Keeps the jobs that `body` adds out of the shuffle.
    func keepingOrder(_ body: () -> Void) {
        contents.withLock { $0.keepsOrder = true }
        body()
        contents.withLock { $0.keepsOrder = false }
    }
}
