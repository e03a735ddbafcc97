import Foundation
import Sluice

/// Encodes as `JSONEncoder` does, but with secrets masked and with sets and dictionaries sorted.
///
/// Their own order changes from process to process, and would read as a change of state in a replay.
package struct StableEncoder {
    /// Leaves room for the line around the value, and stops a cycle of objects before the stack overflows.
    static let depthLimit = 100

    /// Whether objects whose keys may be the user's data become arrays, so that every key left is a name.
    private let keepsOnlyNamesAsKeys: Bool
    private let userInfo: [CodingUserInfoKey: Any] = [.masksSecrets: true]

    package init(keepsOnlyNamesAsKeys: Bool = false) {
        self.keepsOnlyNamesAsKeys = keepsOnlyNamesAsKeys
    }

    package func encode(_ value: some Encodable) throws -> JSON {
        try encode(value, at: [], memo: nil)
    }

    /// Encodes only the parts that differ from the value that `memo` was last used for.
    func encode(_ value: some Encodable, reusing memo: EncodingMemo) throws -> JSON {
        try encode(value, at: [], memo: memo)
    }

    private func encode<Value: Encodable>(
        _ value: Value, at path: @autoclosure () -> [any CodingKey], memo: @autoclosure () -> EncodingMemo?
    ) throws -> JSON {
        if let scalar = Self.scalar(value) { return scalar }
        let memo = memo()
        func encodeAfresh() throws -> JSON {
            try encode(value, into: Node(settings: self, codingPath: path(), memo: memo))
        }
        return try memo?.json(for: value, encode: encodeAfresh) ?? encodeAfresh()
    }

    private func encode<Value: Encodable>(_ value: Value, into node: Node) throws -> JSON {
        guard node.codingPath.count < Self.depthLimit else {
            let reason = "It is nested more than \(Self.depthLimit) deep, or contains itself."
            throw EncodingError.invalidValue(Value.self, .init(codingPath: [], debugDescription: reason))
        }
        try value.encode(to: node)
        guard let unordered = Value.self as? any Unordered.Type else { return node.json }
        return node.json.sorted(inGroupsOf: unordered.valuesPerElement)
    }

    private static func scalar<Value>(_ value: Value) -> JSON? {
        // Comparing types first spares the commonest values a much slower cast to a protocol.
        if Value.self == String.self { return (value as? String).map(JSON.string) }
        if Value.self == Int.self { return (value as? Int).map { JSON($0) } }
        if Value.self == Bool.self { return (value as? Bool).map(JSON.bool) }
        if Value.self == Double.self { return (value as? Double).map { JSON($0) } }
        if Value.self == Float.self { return (value as? Float).map { JSON($0) } }
        if Value.self == URL.self { return (value as? URL).map { .string($0.absoluteString) } }
        if Value.self == Data.self { return (value as? Data).map { .string($0.base64EncodedString()) } }
        if Value.self == Decimal.self, let decimal = value as? Decimal {
            return decimal.isNaN ? "NaN" : .number(decimal.description)
        }
        guard Value.self is any FixedWidthInteger.Type else { return nil }
        return (value as? any FixedWidthInteger).map { JSON($0) }
    }
}

// MARK: Containers

extension StableEncoder {
    /// One value being encoded. It is its own unkeyed and single-value container.
    private final class Node: Encoder, UnkeyedEncodingContainer {
        enum Form {
            case object(hasNamesAsKeys: Bool)
            case array
            case single(JSON)
        }
        /// A nested container is still being filled when it is added, so it is read only at the end.
        enum Child {
            case finished(JSON)
            case open(Node)
        }

        let settings: StableEncoder
        let codingPath: [any CodingKey]
        let memo: EncodingMemo?
        var form = Form.object(hasNamesAsKeys: true)
        var children: [(key: String, child: Child)] = []

        init(settings: StableEncoder, codingPath: [any CodingKey], memo: EncodingMemo?) {
            self.settings = settings
            self.codingPath = codingPath
            self.memo = memo
        }

        func json(ofPart value: some Encodable, at path: @autoclosure () -> [any CodingKey]) throws -> JSON {
            try settings.encode(value, at: path(), memo: memo?.nextPart())
        }

        var json: JSON {
            func json(of child: Child) -> JSON {
                switch child {
                case .finished(let json): json
                case .open(let node): node.json
                }
            }
            switch form {
            case .single(let json): return json
            case .array: return .array(children.map { json(of: $0.child) })
            case .object(let hasNamesAsKeys):
                // A value that a later one replaced may be the very thing that was to be kept out.
                var keys: Set<String> = []
                let members = children.reversed().filter { keys.insert($0.key).inserted }
                    .reversed().map { JSON.Member($0, json(of: $1)) }
                if hasNamesAsKeys { return .object(members) }
                let object = JSON.object(members.sorted { $0.key < $1.key })
                return settings.keepsOnlyNamesAsKeys ? [object] : object
            }
        }

        var userInfo: [CodingUserInfoKey: Any] { settings.userInfo }
        var count: Int { children.count }

        func container<Key: CodingKey>(keyedBy: Key.Type) -> KeyedEncodingContainer<Key> {
            if !Key.isEnumOfNames { form = .object(hasNamesAsKeys: false) }
            return KeyedEncodingContainer(Keyed(node: self))
        }

        func unkeyedContainer() -> any UnkeyedEncodingContainer {
            form = .array
            return self
        }

        func singleValueContainer() -> any SingleValueEncodingContainer { Single(node: self) }

        func encodeNil() { children.append(("", .finished(.null))) }

        func encode(_ value: some Encodable) throws {
            let json = try json(ofPart: value, at: codingPath + [Step(intValue: count)])
            children.append(("", .finished(json)))
        }

        // For these two, here and below, the protocols have defaults that throw.
        func encode(_ value: Int128) { children.append(("", .finished(JSON(value)))) }
        func encode(_ value: UInt128) { children.append(("", .finished(JSON(value)))) }

        func nestedContainer<Key: CodingKey>(keyedBy keys: Key.Type) -> KeyedEncodingContainer<Key> {
            superEncoder().container(keyedBy: keys)
        }

        func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { superEncoder().unkeyedContainer() }

        func superEncoder() -> any Encoder { nested(at: Step(intValue: count)) }

        func nested(at key: any CodingKey) -> Node {
            let node = Node(settings: settings, codingPath: codingPath + [key], memo: memo)
            children.append((key.stringValue, .open(node)))
            return node
        }
    }

    private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
        let node: Node
        var codingPath: [any CodingKey] { node.codingPath }

        private func set(_ json: JSON, for key: Key) {
            node.children.append((key.stringValue, .finished(json)))
        }

        func encodeNil(forKey key: Key) { set(.null, for: key) }
        func encode(_ value: Int128, forKey key: Key) { set(JSON(value), for: key) }
        func encode(_ value: UInt128, forKey key: Key) { set(JSON(value), for: key) }

        func encode(_ value: some Encodable, forKey key: Key) throws {
            set(try node.json(ofPart: value, at: codingPath + [key]), for: key)
        }

        func nestedContainer<Nested: CodingKey>(keyedBy keys: Nested.Type, forKey key: Key)
            -> KeyedEncodingContainer<Nested>
        {
            superEncoder(forKey: key).container(keyedBy: keys)
        }

        func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
            superEncoder(forKey: key).unkeyedContainer()
        }

        func superEncoder() -> any Encoder { node.nested(at: Step(stringValue: "super")) }

        func superEncoder(forKey key: Key) -> any Encoder {
            // Asking twice for one key goes on filling the same container.
            for case (key.stringValue, .open(let earlier)) in node.children { return earlier }
            return node.nested(at: key)
        }
    }

    private struct Single: SingleValueEncodingContainer {
        let node: Node
        var codingPath: [any CodingKey] { node.codingPath }

        func encodeNil() { node.form = .single(.null) }
        func encode(_ value: Int128) { node.form = .single(JSON(value)) }
        func encode(_ value: UInt128) { node.form = .single(JSON(value)) }

        func encode(_ value: some Encodable) throws {
            node.form = .single(try node.json(ofPart: value, at: codingPath))
        }
    }

    private struct Step: CodingKey {
        let stringValue: String
        var intValue: Int? { Int(stringValue) }

        init(stringValue: String) { self.stringValue = stringValue }
        init(intValue: Int) { stringValue = String(intValue) }
    }
}

// MARK: Sorting

/// A collection that may encode itself as an array in no fixed order.
private protocol Unordered {
    static var valuesPerElement: Int { get }
}

extension Set: Unordered {
    fileprivate static var valuesPerElement: Int { 1 }
}

extension Dictionary: Unordered {
    /// Keys other than strings and integers alternate with their values.
    fileprivate static var valuesPerElement: Int { 2 }
}

extension JSON {
    fileprivate func sorted(inGroupsOf size: Int) -> JSON {
        guard let values = array, values.count > size else { return self }
        // Shorter first, so that 9 comes before 10.
        let groups = stride(from: 0, to: values.count, by: size)
            .map { (text: values[$0].text, values: values[$0..<$0 + size]) }
            .sorted { ($0.text.utf8.count, $0.text) < ($1.text.utf8.count, $1.text) }
        return .array(groups.flatMap(\.values))
    }
}
