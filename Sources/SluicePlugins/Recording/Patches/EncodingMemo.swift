/// What a value and each of its parts were last encoded as, so that the next version is encoded only where it differs.
///
/// A part is reused if it has the same bytes, which `==` could not promise. The memo keeps its own copy, so any
/// write to a collection in the part moves that collection and changes the bytes. Parts are paired by the order in which
/// they are encoded; a wrong pairing costs only time.
final class EncodingMemo {
    private final class Kept<Value> {
        let value: Value
        let json: JSON

        init(_ value: Value, as json: JSON) {
            self.value = value
            self.json = json
        }
    }

    /// Nil if the value failed to encode or holds an object, which can change while its reference stays the same.
    private var kept: AnyObject?
    private var parts: [EncodingMemo] = []
    private var partsUsed = 0

    func json<Value>(for value: Value, encode: () throws -> JSON) rethrows -> JSON {
        if let kept = kept as? Kept<Value>, isUnchangedCopy(kept.value, value) { return kept.json }
        (kept, partsUsed) = (nil, 0)
        let json = try encode()
        parts.removeLast(parts.count - partsUsed)
        if !(Value.self is AnyClass), parts.allSatisfy({ $0.kept != nil }) { kept = Kept(value, as: json) }
        return json
    }

    /// The memo for the next part of the value that is being encoded.
    func nextPart() -> EncodingMemo {
        if partsUsed == parts.count { parts.append(EncodingMemo()) }
        partsUsed += 1
        return parts[partsUsed - 1]
    }
}
