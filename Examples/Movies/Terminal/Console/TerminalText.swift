extension String {
    /// The text with nothing in it that a terminal would obey.
    package var printable: String {
        String(String.UnicodeScalarView(unicodeScalars.map(\.printable)))
    }

    /// How many columns the text takes on a terminal.
    package var columns: Int {
        reduce(0) { $0 + $1.columns }
    }

    /// The text in exactly `width` columns: padded with spaces, or cut with an ellipsis.
    package func fitted(to width: Int) -> String {
        guard width > 0 else { return "" }
        let text = columns > width ? "\(prefix(columns: width - 1))…" : self
        return text + String(repeating: " ", count: max(0, width - text.columns))
    }

    /// The text in lines of at most `width` columns, broken at a space or a wide character where there is one.
    package func wrapped(to width: Int) -> [String] {
        var lines: [String] = []
        var rest = self[...]
        while !rest.isEmpty {
            var end = Swift.max(rest.prefix(columns: width).endIndex, rest.index(after: rest.startIndex))
            if end < rest.endIndex {
                end = rest[...end].dropFirst().lastIndex { $0 == " " || $0.columns == 2 } ?? end
            }
            lines.append(String(rest[..<end]))
            rest = rest[end...].drop { $0 == " " }
        }
        return lines
    }
}

extension StringProtocol {
    fileprivate func prefix(columns limit: Int) -> SubSequence {
        var used = 0
        return prefix { character in
            used += character.columns
            return used <= limit
        }
    }
}

extension [String] {
    /// Joins the pieces into lines of at most `width` columns, breaking only between pieces.
    package func flowed(into width: Int, separator: String) -> [String] {
        reduce(into: []) { lines, piece in
            if let last = lines.last, (last + separator + piece).columns <= width {
                lines[lines.count - 1] += separator + piece
            } else {
                lines.append(piece)
            }
        }
    }
}

extension Character {
    fileprivate var columns: Int {
        if isASCII { return 1 }
        if unicodeScalars.contains(where: { $0.isWide || $0 == "\u{FE0F}" }) { return 2 }
        return unicodeScalars.count { !$0.takesNoRoom }
    }
}

extension Unicode.Scalar {
    fileprivate var printable: Unicode.Scalar {
        switch properties.generalCategory {
        case .control, .lineSeparator, .paragraphSeparator: properties.isWhitespace ? " " : "\u{FFFD}"
        // A change of direction would reorder the rest of the row.
        case .format where properties.isBidiControl: "\u{FFFD}"
        default: self
        }
    }

    fileprivate var takesNoRoom: Bool {
        [.nonspacingMark, .enclosingMark, .format].contains(properties.generalCategory)
    }

    /// Emoji, and the blocks of Chinese, Japanese and Korean.
    fileprivate var isWide: Bool {
        switch value {
        case 0x1100...0x115F, 0x2E80...0x303E, 0x3041...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF,
            0xFE30...0xFE6F, 0xFF01...0xFF60, 0xFFE0...0xFFE6, 0x20000...0x3FFFD:
            true
        default: properties.isEmojiPresentation
        }
    }
}
