/// Turns a terminal's bytes into keys. A key that is split between two reads waits for its second half.
package struct KeyDecoder {
    private static let escape: UInt8 = 0x1B
    private static let sequences: [String: Key] = [
        "A": .up, "B": .down, "C": .right, "D": .left, "5~": .pageUp, "6~": .pageDown,
        "H": .home, "1~": .home, "7~": .home, "F": .end, "4~": .end, "8~": .end,
    ]

    private var pending: ArraySlice<UInt8> = []
    private var paste: Paste?

    package init() {}

    /// The keys that `bytes` complete.
    ///
    /// - Parameters:
    ///   - bytes: What the terminal sent.
    ///   - moreIsComing: Tells the Escape key from the start of a sequence, when it is the last byte.
    package mutating func keys(in bytes: [UInt8], moreIsComing: () -> Bool = { false }) -> [Key] {
        pending = (Array(pending) + bytes)[...]
        var keys: [Key] = []
        while let length = lengthOfFirstKey(moreIsComing) {
            if let key = take(Array(pending.prefix(length))) { keys.append(key) }
            pending.removeFirst(length)
        }
        return keys
    }

    private mutating func take(_ bytes: [UInt8]) -> Key? {
        guard paste != nil else {
            if bytes == Paste.start { paste = Paste() }
            return Self.key(for: bytes)
        }
        guard let text = paste?.append(bytes) else { return nil }
        paste = nil
        return text.isEmpty ? nil : .paste(text)
    }

    private func lengthOfFirstKey(_ moreIsComing: () -> Bool) -> Int? {
        guard let first = pending.first else { return nil }
        guard paste == nil else { return 1 }
        let rest = pending.dropFirst()
        guard first == Self.escape else {
            let length = max(1, (~first).leadingZeroBitCount)
            let continuation = rest.prefix(length - 1).prefix { $0 & 0xC0 == 0x80 }
            let isCutShort = continuation.count == rest.count && rest.count < length - 1
            return isCutShort ? nil : 1 + continuation.count
        }
        guard let second = rest.first else { return moreIsComing() ? nil : 1 }
        guard second != Self.escape else { return 1 }
        // Alt-x arrives as Escape and x, and must act as neither.
        guard second == UInt8(ascii: "[") || second == UInt8(ascii: "O") else { return 2 }
        let last = rest.dropFirst().firstIndex { !(0x20...0x3F).contains($0) }
        return last.map { $0 - pending.startIndex + 1 }
    }

    private static func key(for bytes: [UInt8]) -> Key? {
        switch bytes[0] {
        case escape: bytes.count == 1 ? .escape : sequences[String(decoding: bytes[2...], as: UTF8.self)]
        case 0x0A, 0x0D: .enter
        case 0x08, 0x7F: .backspace
        case 0x15: .clear
        case ..<0x20: nil
        default: String(validating: bytes, as: UTF8.self)?.first.map(Key.character)
        }
    }
}
