import Foundation

/// What a ``RecorderMiddleware`` wrote: a starting state and the steps that followed.
///
/// Give it to a ``Replay``, or open its file with `sluice-inspect`.
public struct Recording: Sendable {
    /// The recording as JSON Lines, to save or to attach to a bug report.
    public let data: Data

    /// The number of steps. A step is an event, an action, or the start or end of an effect.
    public let stepCount: Int

    /// What was wrong with the file but did not stop it being read, such as a last line cut off by a crash.
    public let warnings: [String]

    /// Where it was read from, for errors to name.
    private(set) var file: URL?

    /// Reads and checks a file.
    ///
    /// A byte-order mark, CRLF, blank lines and the order of keys make no difference.
    /// - Throws: An error that names the file and the line, if it is damaged anywhere but at its very end.
    public init(contentsOf file: URL) throws(RecordingError) {
        var data = Data()
        var reader = try RecordingReader(file: file) { data.append($0) }
        while try reader.next() != nil {}
        self.init(data: data, stepCount: reader.step, warnings: reader.warnings)
        self.file = file
    }

    /// Checks a recording that is already in memory, as ``init(contentsOf:)`` does.
    public init(data: Data) throws(RecordingError) {
        var reader = try RecordingReader(data: data)
        while try reader.next() != nil {}
        self.init(data: data, stepCount: reader.step, warnings: reader.warnings)
    }

    init(data: Data, stepCount: Int, warnings: [String]) {
        self.data = data
        self.stepCount = stepCount
        self.warnings = warnings
    }
}
