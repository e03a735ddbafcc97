import Foundation

/// A storage that can add to what it holds without writing all of it again.
protocol AppendingStorage: Sendable {
    /// Adds bytes to what was last saved. A failure or a kill may leave only the first of them.
    func append(_ data: Data) async throws
}
