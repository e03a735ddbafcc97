import SluiceTesting

typealias Failure = FailureCapture.Failure

/// The failures that the kit reports during `body`, which do not fail the test.
func failures(of body: () throws -> Void) rethrows -> [Failure] {
    let capture = FailureCapture()
    try FailureCapture.$current.withValue(capture, operation: body)
    return capture.failures
}

func asyncFailures(of body: () async -> Void) async -> [Failure] {
    let capture = FailureCapture()
    await FailureCapture.$current.withValue(capture, operation: body)
    return capture.failures
}

extension [Failure] {
    /// All the texts, with each file and line replaced by `File:n`.
    var text: String { map(\.text).joined(separator: "\n---\n").withoutLines }

    var headlines: [String] { map { String($0.text.prefix { $0 != "\n" }).withoutLines } }
}

extension String {
    var withoutLines: String { replacing(/[\w\/]+\.swift:\d+/, with: "File:n") }
}
