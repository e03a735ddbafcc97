/// A key path made fast: a stored property is reached by its offset, in place.
///
/// `MemoryLayout.offset(of:)` gives an offset only where the part lies inline and has no observers, which is what
/// makes reading and writing it through a pointer the same as using the key path.
@usableFromInline
struct Projection<Whole, Part>: Sendable {
    @usableFromInline let keyPath: WritableKeyPath<Whole, Part> & Sendable
    @usableFromInline let offset: Int?

    @inlinable init(_ keyPath: WritableKeyPath<Whole, Part> & Sendable) {
        self.keyPath = keyPath
        offset = MemoryLayout<Whole>.offset(of: keyPath)
    }

    @inlinable func get(_ whole: Whole) -> Part {
        guard let offset else { return whole[keyPath: keyPath] }
        return withUnsafePointer(to: whole) { (UnsafeRawPointer($0) + offset).load(as: Part.self) }
    }

    @inlinable @inline(__always) func modify(_ whole: inout Whole, _ body: (inout Part) -> Void) {
        guard let offset else { return body(&whole[keyPath: keyPath]) }
        withUnsafeMutablePointer(to: &whole) {
            body(&(UnsafeMutableRawPointer($0) + offset).assumingMemoryBound(to: Part.self).pointee)
        }
    }
}
