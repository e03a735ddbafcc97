/// A key that the user pressed.
package enum Key: Equatable, Sendable {
    case character(Character)
    case up, down, left, right, pageUp, pageDown, home, end
    case enter, escape, backspace
    /// Ctrl-U.
    case clear
    /// Pasted text, as one printable line.
    case paste(String)

    /// How many lines it moves down, if it is a key that moves.
    func distance(page: Int, whole: Int) -> Int? {
        switch self {
        case .up, .character("k"): -1
        case .down, .character("j"): 1
        case .pageUp: -page
        case .pageDown: page
        case .home: -whole
        case .end: whole
        default: nil
        }
    }
}
