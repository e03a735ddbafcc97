import Sluice
import SluicePlugins

/// The only source of randomness in a ``RaceScenario``. Everything that it decides follows from the seed of the run.
///
/// Fake services use it to be slow and to fail, and a generator of events to choose what the user does.
public struct Chance: RandomNumberGenerator, Sendable {
    /// The clock of the run.
    public let clock = TestClock()
    /// The delays and failures that were given to services, for the report of a failed run.
    let notes = Locked<[StoreHistory.Note]>([])
    private let random: Locked<SplitMix>

    init(seed: UInt64) { random = Locked(SplitMix(seed: seed)) }

    /// Waits on the virtual clock for a time within `range`. Its two ends, and short times, come up often.
    public func delay(
        _ range: ClosedRange<Duration> = .zero ... .seconds(2), fileID: StaticString = #fileID,
        line: UInt = #line
    ) async throws {
        let duration = random.withLock { $0.duration(in: range) }
        note(at: CallSite(fileID: fileID, line: line)) { "takes \(Text.time(duration))" }
        try await clock.sleep(for: duration)
    }

    /// Throws `error` with a probability from 0 to 1.
    public func fail(
        probability: Double, with error: any Error = Failure(), fileID: StaticString = #fileID,
        line: UInt = #line
    ) throws {
        guard Double(next() >> 11) * 0x1p-53 < probability else { return }
        note(at: CallSite(fileID: fileID, line: line)) { "throws \(Text.value(error))" }
        throw error
    }

    /// One of the options, or nil if there are none.
    ///
    /// It takes an array because the order of a set or a dictionary differs from run to run: sort those first.
    public func pick<Element>(from options: [Element]) -> Element? {
        options.isEmpty ? nil : options[random.withLock { $0.next(below: options.count) }]
    }

    /// The next 64 random bits.
    public func next() -> UInt64 { random.withLock { $0.next() } }

    /// What ``Chance/fail(probability:with:fileID:line:)`` throws unless it is given another error.
    public struct Failure: Error, Hashable {
        /// Creates the error.
        public init() {}
    }

    func reseed(_ seed: UInt64) { random.withLock { $0 = SplitMix(seed: seed) } }

    private func note(at site: CallSite, _ text: @escaping StoreHistory.Note) {
        notes.withLock { $0.append { "a service (\(Text.site(site))) \(text())" } }
    }
}
