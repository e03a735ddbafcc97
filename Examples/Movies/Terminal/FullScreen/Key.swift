/// A key that the user pressed.
package enum Key: Equatable, Sendable {
    case character(Character)
    case up, down, left, right, pageUp, pageDown, home, end
    case enter, escape, backspace
    /// Ctrl-U.
    case clear
    /// Pasted text, as one printable line.
    case paste(String)
}
