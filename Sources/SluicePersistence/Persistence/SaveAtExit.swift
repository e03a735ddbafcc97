import Foundation

/// Work to do when the process exits normally or the app goes to the background, for as long as this is kept.
///
/// At exit the thread that called `exit` is blocked, so the work must not need the store's actor.
final class SaveAtExit: Sendable {
    typealias Work = @Sendable (_ isExiting: Bool) async -> Void

    /// A storage that never answers must not keep the process from ending.
    private static let secondsToWait = 10
    /// By name, so that no UI framework is imported. A Mac does not suspend apps, but may end an inactive one at once.
    private static let backgroundNotifications = [
        "UIApplicationDidEnterBackgroundNotification", "WKApplicationDidEnterBackgroundNotification",
        "NSExtensionHostDidEnterBackgroundNotification", "NSApplicationDidResignActiveNotification",
    ]

    private static let all: Locked<[ObjectIdentifier: Work]> = {
        atexit { SaveAtExit.runAndWait(isExiting: true) }
        for name in backgroundNotifications {
            _ = NotificationCenter.default.addObserver(forName: .init(name), object: nil, queue: nil) { _ in
                runBeforeSuspension()
            }
        }
        return Locked([:])
    }()

    init(_ work: @escaping Work) { Self.all.withLock { $0[ObjectIdentifier(self)] = work } }

    deinit { _ = Self.all.withLock { $0.removeValue(forKey: ObjectIdentifier(self)) } }

    private static func runBeforeSuspension() {
        #if canImport(Darwin) && !os(macOS)
        // This branch has not been built with an Apple SDK. The process stays awake while the closure runs.
        ProcessInfo.processInfo.performExpiringActivity(withReason: "Saving") { isExpired in
            if !isExpired { runAndWait(isExiting: false) }
        }
        #else
        DispatchQueue.global().async { runAndWait(isExiting: false) }
        #endif
    }

    private static func runAndWait(isExiting: Bool) {
        let group = DispatchGroup()
        for work in all.withLock({ $0.values }) {
            group.enter()
            Task.detached {
                await work(isExiting)
                group.leave()
            }
        }
        if group.wait(timeout: .now() + .seconds(secondsToWait)) == .timedOut {
            writeToStandardError(
                "Sluice: a storage took more than \(secondsToWait) seconds to save the last edits.\n")
        }
    }
}
