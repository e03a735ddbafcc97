import Foundation
import MoviesFeature

@main
enum Main {
    static func main() async {
        // Otherwise `movies | head` would die before it has saved.
        signal(SIGPIPE, SIG_IGN)
        do {
            let options = try Options(Array(CommandLine.arguments.dropFirst()))
            if options.help {
                Console.print(text: Help.text)
            } else {
                exit(try await Session(options: options).run())
            }
        } catch let error as UsageError {
            Console.report("\(error). See --help.")
            exit(2)
        } catch {
            Console.report("\(error)")
            exit(1)
        }
    }
}
