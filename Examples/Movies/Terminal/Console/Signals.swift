import Foundation

/// Turns Unix signals into values that ordinary code can await.
enum Signals {
    /// A handler may do next to nothing, so it only writes its number here.
    private static let channel: (reading: Int32, writing: Int32) = {
        var ends: [Int32] = [-1, -1]
        pipe(&ends)
        return (ends[0], ends[1])
    }()

    /// Adds `signals` to those that `next()` returns, in place of what they would do.
    static func intercept(_ signals: [Int32]) {
        // Creating the pipe inside a handler could deadlock.
        _ = channel
        for number in signals {
            signal(number) { number in
                var byte = UInt8(number)
                _ = write(Signals.channel.writing, &byte, 1)
            }
        }
    }

    /// Waits for intercepted signals.
    static func next() async -> [Int32] {
        (try? await Descriptor(number: channel.reading).read().map(Int32.init)) ?? []
    }

    /// Stops the process as Ctrl-Z does, and returns when the shell resumes it.
    static func suspend() {
        var stop = sigset_t()
        var blocked = sigset_t()
        sigemptyset(&stop)
        sigaddset(&stop, SIGTSTP)
        let handler = signal(SIGTSTP, SIG_DFL)
        // Dispatch's threads block signals, so `raise` would return with the process still running.
        pthread_sigmask(SIG_UNBLOCK, &stop, &blocked)
        raise(SIGTSTP)
        pthread_sigmask(SIG_SETMASK, &blocked, nil)
        signal(SIGTSTP, handler)
    }
}
