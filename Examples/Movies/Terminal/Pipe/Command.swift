import Foundation

/// One line of input. Rows count from 1, as `list` prints them.
package enum Command: Equatable, Sendable {
    case search(String)
    case toggle(row: Int)
    case details(row: Int)
    case download(row: Int)
    case remove(row: Int)
    case back, watchAll, undo, redo, refresh, list, help, quit

    private static let plain: [String: Command] = [
        "back": .back, "watch-all": .watchAll, "undo": .undo, "redo": .redo, "refresh": .refresh,
        "list": .list, "help": .help, "quit": .quit,
    ]

    /// Reads a line. A blank one is no command.
    package init?(line: String) throws(UsageError) {
        let line = line.trimmingCharacters(in: .whitespacesAndNewlines.union(["\u{FEFF}"]))
        guard !line.isEmpty else { return nil }
        let word = line.prefix { !$0.isWhitespace }
        let name = word.lowercased()
        let argument = line[word.endIndex...].trimmingCharacters(in: .whitespaces)

        func row() throws(UsageError) -> Int {
            guard let row = Int(argument) else {
                throw UsageError("\(name) needs a row number, as in \"\(name) 1\"", found: argument)
            }
            return row
        }

        switch name {
        case "search": self = .search(argument)
        case "toggle": self = .toggle(row: try row())
        case "details": self = .details(row: try row())
        case "download": self = .download(row: try row())
        case "remove": self = .remove(row: try row())
        default:
            guard let command = Self.plain[name] else {
                throw UsageError("unknown command \"\(word.prefix(40))\"; \"help\" lists the commands")
            }
            guard argument.isEmpty else { throw UsageError("\(name) takes nothing after it") }
            self = command
        }
    }
}
