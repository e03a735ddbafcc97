extension JSON: CustomStringConvertible {
    /// The value on one line, with no spaces.
    ///
    /// Control characters, line separators and bidirectional overrides are escaped, so the text is safe in a
    /// log or a terminal and is one line to any tool.
    package var text: String { String(decoding: bytes, as: UTF8.self) }

    package var description: String { text }

    /// ``text`` as UTF-8.
    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        write(to: &bytes)
        return bytes
    }

    private func write(to bytes: inout [UInt8]) {
        switch self {
        case .null:
            bytes.append(contentsOf: "null".utf8)
        case .bool(let value):
            bytes.append(contentsOf: (value ? "true" : "false").utf8)
        case .number(let text):
            bytes.append(contentsOf: text.utf8)
        case .string(let string):
            Self.write(string, to: &bytes)
        case .array(let elements):
            bytes.append(UInt8(ascii: "["))
            for index in elements.indices {
                if index > 0 { bytes.append(UInt8(ascii: ",")) }
                elements[index].write(to: &bytes)
            }
            bytes.append(UInt8(ascii: "]"))
        case .object(let members):
            bytes.append(UInt8(ascii: "{"))
            for index in members.indices {
                if index > 0 { bytes.append(UInt8(ascii: ",")) }
                Self.write(members[index].key, to: &bytes)
                bytes.append(UInt8(ascii: ":"))
                members[index].value.write(to: &bytes)
            }
            bytes.append(UInt8(ascii: "}"))
        }
    }

    private static func write(_ string: String, to bytes: inout [UInt8]) {
        bytes.append(UInt8(ascii: "\""))
        var string = string
        string.withUTF8 { utf8 in
            var start = 0
            for index in utf8.indices where mayNeedEscaping(utf8[index]) {
                var (rest, decoder) = (utf8[index...].makeIterator(), UTF8())
                guard case .scalarValue(let scalar) = decoder.decode(&rest), let escape = escape(for: scalar)
                else { continue }
                bytes.append(contentsOf: UnsafeBufferPointer(rebasing: utf8[start..<index]))
                bytes.append(contentsOf: escape.utf8)
                start = index + UTF8.width(scalar)
            }
            bytes.append(contentsOf: UnsafeBufferPointer(rebasing: utf8[start...]))
        }
        bytes.append(UInt8(ascii: "\""))
    }

    private static func mayNeedEscaping(_ byte: UInt8) -> Bool {
        switch byte {
        case ..<0x20, 0x22, 0x5C, 0x7F: true
        // Beyond ASCII, every scalar that is unsafe in a line starts with one of these.
        case 0xC2, 0xD8, 0xE2: true
        default: false
        }
    }

    private static func escape(for scalar: Unicode.Scalar) -> String? {
        switch scalar {
        case "\"": #"\""#
        case "\\": #"\\"#
        case "\n", "\r", "\t": scalar.escapingControls
        default: scalar.isUnsafeInALine ? #"\u"# + String(0x10000 + scalar.value, radix: 16).dropFirst() : nil
        }
    }
}
