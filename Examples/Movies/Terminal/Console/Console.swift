import Foundation

/// The standard streams. Lines are made printable here, so that no caller can forget to.
enum Console {
    static var isInteractive: Bool {
        isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1
            && ProcessInfo.processInfo.environment["TERM"] != "dumb"
    }

    /// Writes lines of results to standard output.
    static func print(_ lines: [String]) {
        write(lines.map { $0.printable + "\n" }.joined())
    }

    /// Writes text that has line breaks of its own.
    static func print(text: String) {
        print(text.components(separatedBy: "\n"))
    }

    /// Writes one message to standard error.
    static func report(_ message: String) {
        write("movies: \(message.printable)\n", to: .standardError)
    }

    /// Writes text as it is, escape codes included.
    static func write(_ text: String, to file: FileHandle = .standardOutput) {
        // A reader that has left, as `head` does, must not keep the library from being saved.
        try? file.write(contentsOf: Data(text.utf8))
    }

    /// Waits for the next bytes of standard input, and returns nil at its end.
    static func read() async -> [UInt8]? {
        let bytes = try? await Descriptor.input.read()
        return bytes?.isEmpty == false ? bytes : nil
    }

    /// Whether input arrives within a moment, as the rest of a key's escape sequence would.
    static var hasMoreInput: Bool {
        var input = pollfd(fd: STDIN_FILENO, events: Int16(POLLIN), revents: 0)
        return poll(&input, 1, 25) > 0
    }
}
