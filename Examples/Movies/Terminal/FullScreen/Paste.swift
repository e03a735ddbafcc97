/// Collects the text between the two markers that a terminal puts around a paste.
struct Paste {
    static let start = Array("\u{1B}[200~".utf8)
    private static let end = Array("\u{1B}[201~".utf8)
    /// More than any title, so that a whole document pasted by mistake does not become the search.
    private static let maximumLength = 200

    private var bytes: [UInt8] = []

    /// Returns the text, as one printable line, if `more` ends the paste.
    mutating func append(_ more: [UInt8]) -> String? {
        bytes += more
        guard bytes.last == Self.end.last, bytes.suffix(Self.end.count) == Self.end[...] else { return nil }
        let text = String(decoding: bytes.dropLast(Self.end.count), as: UTF8.self).prefix(Self.maximumLength)
        return text.split { String($0).printable != String($0) }.joined(separator: " ")
    }
}
