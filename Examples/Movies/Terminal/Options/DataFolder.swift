import Foundation

/// Where the program keeps its files when the options name none.
package struct DataFolder {
    package let url: URL

    package init(environment: [String: String] = ProcessInfo.processInfo.environment) {
        func folder(_ variable: String) -> URL? {
            environment[variable].flatMap { $0.hasPrefix("/") ? URL(filePath: $0) : nil }
        }
        #if os(macOS)
        let withinHome = "Library/Application Support"
        #else
        let withinHome = ".local/share"
        #endif
        let data = folder("XDG_DATA_HOME") ?? (folder("HOME") ?? .homeDirectory).appending(path: withinHome)
        url = data.appending(path: "sluice-movies")
    }

    package var library: URL { url.appending(path: "library.json") }
    var log: URL { url.appending(path: "movies.log") }

    /// Creates the folder, and returns the place for the log in it.
    func makeLog() throws -> URL {
        try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
        return log
    }
}
