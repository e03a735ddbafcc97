import Foundation
import SluicePlugins

/// `sluice-inspect`: turns a recording into one self-contained page, or answers a question about it.
@main
enum Inspect {
    static func main() {
        do {
            guard let options = try Options(CommandLine.arguments.dropFirst()) else {
                return print(Options.help)
            }
            guard let question = options.question else { return try writePage(options) }
            let answer = try Answer(to: question, about: options.recording)
            for warning in answer.warnings { report("warning: \(warning)") }
            print(answer.text)
        } catch let error as FormatError {
            // It is about the command line. What is wrong with a file comes as a `RecordingError`.
            report("\(error.reason)\n\(Options.usage)")
            exit(2)
        } catch {
            report("\(error)")
            exit(1)
        }
    }

    private static func writePage(_ options: Options) throws {
        let progress = ProgressLine(reading: options.recording)
        defer { progress.clear() }
        var reader = try RecordingReader(file: options.recording) { progress.advance(by: $0.count) }
        try writePageFile(at: options.page) { file in
            var page = try PageWriter(file: file)
            while let entry = try reader.next() { try page.add(entry) }
            try page.end(
                name: options.recording.lastPathComponent, header: reader.header, warnings: reader.warnings)
        }

        progress.clear()
        for warning in reader.warnings { report("warning: \(warning)") }
        let steps = reader.step == 1 ? "1 step" : "\(reader.step) steps"
        print("Wrote \(steps) to \(options.page.relativePath.escapingControls)")
    }

    private static func report(_ message: String) {
        writeToStandardError("sluice-inspect: \(message)\n")
    }
}
