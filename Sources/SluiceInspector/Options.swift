import Foundation
import SluicePlugins

/// The command line.
struct Options {
    static let usage = """
        Usage: sluice-inspect FILE [--output PAGE.html]
               sluice-inspect why FILE /path | state FILE [/path] | steps FILE | failures FILE
        """
    static let help = """
        \(usage)

        With only a file, it turns a Sluice recording into one page that needs no network.

          -o, --output PAGE.html   Where to write the page. By default beside FILE, ending in .html.

        Or it answers a question. A path is a JSON Pointer, such as /movies/3/title.

          why        The actions that changed a value, each with the effects and events behind it
          state      The state, or a part of it
          steps      The events, actions and effects
          failures   The effects that failed, and other errors, each with its causes

          --at STEP        Answer as if the recording ended at this step. Step 0 is the start.
          --limit COUNT    Show this many steps, or elements of each list. By default 20.
          --json           Answer with one JSON object.

        These choose among the steps, for steps and failures:

          --from STEP      The first ones from this step on, in place of the last ones
          --kind KIND      event, action, effect or end
          --type TEXT      Those with this in their type or case
          --instance TEXT  Those with this in their instance, such as rows[3]
          --text TEXT      Those with this in their payload or error
          --changing /path Those that changed something at, in or around this path

          -h, --help       Show this text.
        """

    let recording: URL
    let page: URL
    /// Nil when the user asks for the page.
    let question: Question?

    /// Gives `nil` when the user asks for help.
    init?(_ arguments: ArraySlice<String>) throws(FormatError) {
        var rest = arguments
        var words: [String] = []
        var values: [String: String] = [:]
        while let argument = rest.popFirst() {
            if argument == "-h" || argument == "--help" { return nil }
            let parts = argument.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            if argument == "--json" {
                values[argument] = ""
            } else if argument.hasPrefix("-") {
                let name = parts[0] == "-o" ? "--output" : String(parts[0])
                values[name] = parts.count == 2 ? String(parts[1]) : rest.popFirst() ?? ""
            } else {
                words.append(argument)
            }
        }
        let kind = words.first.flatMap(Question.Kind.init)
        if kind != nil { words.removeFirst() }
        if let name = values.keys.sorted().first(where: { !(kind?.options ?? ["--output"]).contains($0) }) {
            throw FormatError("unknown option \(name.escapingControls)" + (kind.map { " for \($0)" } ?? ""))
        }
        guard let file = words.first, words.count <= (kind == .why || kind == .state ? 2 : 1) else {
            throw FormatError("name one recording")
        }
        let output = values["--output"]
        guard output != "", output != "-" else { throw FormatError("--output needs the name of a file") }
        recording = URL(filePath: file)
        page =
            output.map { URL(filePath: $0) }
            ?? recording.deletingPathExtension().appendingPathExtension("html")
        question = try kind.map { kind throws(FormatError) in
            try Question(kind, path: words.dropFirst().first, options: values)
        }
    }
}
