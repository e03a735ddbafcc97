import Foundation
import Sluice

/// Encodes as `JSONEncoder` does, but within a limit of depth, and with sets and dictionaries sorted.
///
/// Their own order changes from process to process, and would read as a change in a replay or a saved file.
package final class StableEncoder {
    /// It stops a cycle of objects before the stack overflows.
    private let depthLimit: Int
    /// Whether objects whose keys may be the user's data become arrays, so that every key left is a name.
    private let keepsOnlyNamesAsKeys: Bool
    private let userInfo: [CodingUserInfoKey: Any]

    /// The default limit leaves room for the line of a recording around the value.
    package init(depthLimit: Int = 100, masksSecrets: Bool = true, keepsOnlyNamesAsKeys: Bool = false) {
        self.depthLimit = depthLimit
        self.keepsOnlyNamesAsKeys = keepsOnlyNamesAsKeys
        userInfo = [.masksSecrets: masksSecrets]
    }

    package func encode(_ value: some Encodable) throws -> JSON {
        try root.encode(value, at: nil, memo: nil).json
    }

    /// Encodes only the parts that differ from the value that `memo` was last used for.
    package func encode(_ value: some Encodable, reusing memo: EncodingMemo) throws -> EncodedValue {
        try root.encode(value, at: nil, memo: memo)
    }

    /// A single-value container around the whole value. It is not the value's own, so it counts as no wrapper.
    private var root: Node { Node(settings: self, codingPath: [], wrappers: -1, memo: nil) }

    private var tooDeep: EncodingError {
        let cause = FormatError("the value is nested too deep, or contains itself")
        let reason = "It is nested more than \(depthLimit) deep, or contains itself."
        return .invalidValue((), .init(codingPath: [], debugDescription: reason, underlyingError: cause))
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
    fileprivate final class Node: Encoder, UnkeyedEncodingContainer, SingleValueEncodingContainer {
        enum Form {
            case object(hasNamesAsKeys: Bool)
            case array
            case single(EncodedValue)
        }
        /// A nested container is still being filled when it is added, so it is read only at the end.
        enum Child {
            case finished(EncodedValue)
            case open(Node)
        }

        let settings: StableEncoder
        let codingPath: [any CodingKey]
        /// How many single-value containers lie above. They take stack, and add nothing to the path.
        let wrappers: Int
        let memo: EncodingMemo?
        var form = Form.object(hasNamesAsKeys: true)
        var children: [(key: String, child: Child)] = []

        init(settings: StableEncoder, codingPath: [any CodingKey], wrappers: Int, memo: EncodingMemo?) {
            self.settings = settings
            self.codingPath = codingPath
            self.wrappers = wrappers
            self.memo = memo
        }

        /// Encodes a part of this value. The only part of a single-value container has no key.
        func encode<Part: Encodable>(
            _ part: Part, at key: @autoclosure () -> (any CodingKey)?, memo: @autoclosure () -> EncodingMemo?
        ) throws -> EncodedValue {
            if let scalar = StableEncoder.scalar(part) { return .plain(scalar) }
            guard let memo = memo() else { return try child(at: key(), memo: nil).encoding(part) }
            if Part.self is any EncodedByRow.Type, let list = part as? any EncodedByRow {
                return try list.encodeRows(in: child(at: key(), memo: nil), memo: memo)
            }
            return try memo.encoded(part) { try child(at: key(), memo: memo).encoding(part) }
        }

        private func child(at key: (any CodingKey)?, memo: EncodingMemo?) throws -> Node {
            let path = key.map { codingPath + [$0] } ?? codingPath
            let wrappers = key == nil ? wrappers + 1 : wrappers
            guard path.count < settings.depthLimit, wrappers <= settings.depthLimit else {
                throw settings.tooDeep
            }
            return Node(settings: settings, codingPath: path, wrappers: wrappers, memo: memo)
        }

        private func encoding<Value: Encodable>(_ value: Value) throws -> EncodedValue {
            try value.encode(to: self)
            guard let unordered = Value.self as? any Unordered.Type else { return try encoded() }
            return try encoded().sorted(inGroupsOf: unordered.valuesPerElement)
        }

        func encoded() throws -> EncodedValue {
            func encoded(_ child: Child) throws -> EncodedValue {
                switch child {
                case .finished(let value): value
                case .open(let node): try node.encoded()
                }
            }
            guard codingPath.count < settings.depthLimit else { throw settings.tooDeep }
            switch form {
            case .single(let value): return value
            case .array: return EncodedValue(elements: try children.map { try encoded($0.child) })
            case .object(let hasNamesAsKeys):
                let members = try childrenWithoutRepeats.map { (key: $0.key, value: try encoded($0.child)) }
                if hasNamesAsKeys { return EncodedValue(members: members) }
                let object = EncodedValue(members: members.sorted { $0.key < $1.key })
                return settings.keepsOnlyNamesAsKeys ? EncodedValue(elements: [object]) : object
            }
        }

        /// Only a key's last value is kept, because it may have been written to hide an earlier one.
        private var childrenWithoutRepeats: [(key: String, child: Child)] {
            // For a few keys, comparing each pair is much faster than hashing them.
            func isRepeat(_ index: Int) -> Bool {
                (0..<index).contains { children[$0].key == children[index].key }
            }
            if children.count <= 16, !children.indices.contains(where: isRepeat) { return children }
            var keys: Set<String> = []
            return children.reversed().filter { keys.insert($0.key).inserted }.reversed()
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

        func singleValueContainer() -> any SingleValueEncodingContainer { self }

        func encodeNil() { add(.plain(.null)) }

        // For these two, here and below, the protocols have defaults that throw.
        func encode(_ value: Int128) { add(.plain(JSON(value))) }
        func encode(_ value: UInt128) { add(.plain(JSON(value))) }

        func encode(_ value: some Encodable) throws {
            add(
                try encode(value, at: isArray ? Step(intValue: count) : nil, memo: memo?.nextPart(named: nil))
            )
        }

        private var isArray: Bool { if case .array = form { true } else { false } }

        private func add(_ value: EncodedValue) {
            if isArray { children.append(("", .finished(value))) } else { form = .single(value) }
        }

        func nestedContainer<Key: CodingKey>(keyedBy keys: Key.Type) -> KeyedEncodingContainer<Key> {
            superEncoder().container(keyedBy: keys)
        }

        func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { superEncoder().unkeyedContainer() }

        func superEncoder() -> any Encoder { nested(at: Step(intValue: count)) }

        func nested(at key: any CodingKey) -> Node {
            // Asking for a container cannot fail. Past the limit it is left out, and `encoded()` then throws.
            let isTooDeep = codingPath.count >= settings.depthLimit
            let node = Node(
                settings: settings, codingPath: isTooDeep ? codingPath : codingPath + [key],
                wrappers: wrappers, memo: memo)
            if isTooDeep { return node }
            children.append((key.stringValue, .open(node)))
            return node
        }
    }

    private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
        let node: Node
        var codingPath: [any CodingKey] { node.codingPath }

        func encodeNil(forKey key: Key) { set(.plain(.null), for: key) }
        func encode(_ value: Int128, forKey key: Key) { set(.plain(JSON(value)), for: key) }
        func encode(_ value: UInt128, forKey key: Key) { set(.plain(JSON(value)), for: key) }

        func encode(_ value: some Encodable, forKey key: Key) throws {
            let name = Key.isEnumOfNames ? key.stringValue : nil
            set(try node.encode(value, at: key, memo: node.memo?.nextPart(named: name)), for: key)
        }

        private func set(_ value: EncodedValue, for key: Key) {
            node.children.append((key.stringValue, .finished(value)))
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

    fileprivate struct Step: CodingKey {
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

extension EncodedValue {
    fileprivate func sorted(inGroupsOf size: Int) -> EncodedValue {
        let values: [EncodedValue]
        switch self {
        case .plain(.array(let elements)): values = elements.map(EncodedValue.plain)
        case .array(let elements): values = elements
        default: return self
        }
        guard values.count > size else { return self }
        // Shorter first, so that 9 comes before 10.
        let groups = stride(from: 0, to: values.count, by: size)
            .map { (text: values[$0].json.text, values: values[$0..<$0 + size]) }
            .sorted { ($0.text.utf8.count, $0.text) < ($1.text.utf8.count, $1.text) }
        return EncodedValue(elements: groups.flatMap(\.values))
    }
}

// MARK: Lists

private protocol EncodedByRow {
    func encodeRows(in node: StableEncoder.Node, memo: EncodingMemo) throws -> EncodedValue
}

extension IdentifiedList: EncodedByRow where Element: Encodable {
    fileprivate func encodeRows(in node: StableEncoder.Node, memo: EncodingMemo) throws -> EncodedValue {
        try memo.encoded(rowsOf: self) { index, memo in
            try node.encode(self[index], at: StableEncoder.Step(intValue: index), memo: memo)
        }
    }
}
