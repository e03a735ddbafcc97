import Foundation

/// Where a ``PersistenceMiddleware`` keeps its bytes: ``FileStorage``, ``MemoryStorage``, or your own.
///
/// The middleware makes one call at a time, off the store's actor: ``load()``, and if that returns, any number of
/// ``save(_:)`` and then ``close()``. To name the cause of a failure, throw a ``PersistenceError`` or a `LocalizedError`.
public protocol PersistenceStorage: Sendable {
    /// Names the place in errors, such as a path. A load waits for an ended store's last write to the same location.
    var location: String { get }

    /// Returns what was last saved, or nil if nothing ever was. If it cannot tell, it must throw.
    ///
    /// After it throws it is called again later, with no ``close()`` in between.
    func load() async throws -> Data?

    /// Replaces what was saved, whole or not at all.
    func save(_ data: Data) async throws

    /// Gives up whatever ``load()`` took hold of.
    func close() async
}

extension PersistenceStorage {
    /// Does nothing.
    public func close() async {}
}
