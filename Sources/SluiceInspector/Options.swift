import Foundation
import SluicePlugins

/// The command line.
struct Options {
    struct Misuse: Error { let reason: String }

    static let usage = "Usage: sluice-inspect FILE [--output PAGE.html]"
    static let help = """
        \(usage)

        Turns a Sluice recording into one page that needs no network.

          -o, --output PAGE.html   Where to write the page. By default beside FILE, ending in .html.
          -h, --help               Show this text.
        """

    let recording: URL
    let page: URL

    /// Gives `nil` when the user asks for help.
    init?(_ arguments: ArraySlice<String>) throws(Misuse) {
        var rest = arguments
        var files: [String] = []
        var output: String?
        while let argument = rest.popFirst() {
            switch argument {
            case "-h", "--help": return nil
            case "-o", "--output": output = rest.popFirst() ?? ""
            case _ where argument.hasPrefix("--output="):
                output = String(argument.dropFirst("--output=".count))
            case _ where argument.hasPrefix("-"):
                throw Misuse(reason: "unknown option \(argument.escapingControls)")
            default: files.append(argument)
            }
        }
        guard files.count == 1 else { throw Misuse(reason: "name one recording") }
        guard output != "", output != "-" else { throw Misuse(reason: "--output needs the name of a file") }
        recording = URL(filePath: files[0])
        page =
            output.map { URL(filePath: $0) }
            ?? recording.deletingPathExtension().appendingPathExtension("html")
    }
}
