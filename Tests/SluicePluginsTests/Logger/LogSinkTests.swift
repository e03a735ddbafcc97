import Foundation
import Sluice
import SluicePlugins
import Testing

@MainActor final class LogSinkTests {
    let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString)
    var url: URL { folder.appending(path: "app.log") }
    var issues: [String] = []

    init() throws { try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true) }
    deinit { try? FileManager.default.removeItem(at: folder) }

    func serve(times: Int = 1, to sink: LogSink) {
        let store = Store(
            initialState: Diner(), reducer: Diner.reducer, middleware: LoggerMiddleware(to: sink))
        store.onIssue = { self.issues.append($0.description) }
        for _ in 0..<times { store.trigger(Diner.Action.serve) }
    }

    func lines() throws -> [Substring] { try String(contentsOf: url, encoding: .utf8).split(separator: "\n") }

    @Test func `A file gets timed lines with no colour and is private`() throws {
        serve(to: try .file(url))
        let lines = try lines()
        let start = #/\d\d:\d\d:\d\d\.\d{3} action Diner.Action.serve  #1 /#
        #expect(lines.first?.prefixMatch(of: start) != nil)
        #expect(lines.last == "               ~ served")
        #expect(
            try FileManager.default.attributesOfItem(atPath: url.path)[.posixPermissions] as? Int == 0o600)
    }

    @Test func `A file is added to and a line cut off by a crash spoils no other`() throws {
        try Data(#"{"time":"20"#.utf8).write(to: url)
        serve(to: try .file(url, format: .jsonLines))
        serve(to: try .file(url, format: .jsonLines))
        let kinds = try lines().map { try? JSON(parsing: String($0))["kind"]?.string }
        #expect(kinds == [nil, "action", "action"])
    }

    @Test func `Stores on many actors share a file without mixing lines`() async throws {
        actor Room {
            func serve(to sink: LogSink) {
                let logger = LoggerMiddleware<Diner>(to: sink)
                let store = Store(initialState: Diner(), reducer: Diner.reducer, middleware: logger, on: self)
                for _ in 0..<50 { store.trigger(Diner.Action.serve) }
            }
        }
        let sink = try LogSink.file(url, format: .jsonLines)
        await withDiscardingTaskGroup { group in
            for _ in 0..<8 { group.addTask { await Room().serve(to: sink) } }
        }
        #expect(try lines().map { try JSON(parsing: String($0)) }.count == 400)
    }

    @Test func `A file that cannot be opened is named with the reason`() {
        let url = folder.appending(path: "missing/app.log")
        let error = #expect(throws: (any Error).self) { try LogSink.file(url) }
        #expect(
            error?.localizedDescription == "Cannot open \(url.path) for the log: No such file or directory.")
    }

    @Test func `A failing sink is reported once until it recovers`() {
        let calls = Locked(0)
        let sink = LogSink { _ in
            let call = calls.withLock { count in
                defer { count += 1 }
                return count
            }
            if call != 2 { throw Diner.Failure.declined(card: "4111") }
        }
        serve(times: 5, to: sink)
        let report = "The logger is losing entries. Its sink threw Diner.Failure.declined."
        #expect(issues == [report, report])
    }

    #if os(Linux)
    @Test func `The default sink is standard error with no colour in a pipe`() async {
        let result = await #expect(processExitsWith: .success, observing: [\.standardErrorContent]) {
            await MainActor.run {
                let store = Store(
                    initialState: Diner(), reducer: Diner.reducer, middleware: LoggerMiddleware())
                store.trigger(Diner.Action.add("soup"))
            }
        }
        let text = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
        #expect(text.contains(" action Diner.Action.add  #1 "))
        #expect(text.hasSuffix("+ orders[0]\n"))
    }

    @Test func `A full disk is reported with its reason`() throws {
        serve(times: 3, to: try .file(URL(filePath: "/dev/full")))
        let reason = "Cannot write to /dev/full for the log: No space left on device."
        #expect(issues == ["The logger is losing entries. \(reason)"])
    }
    #endif

    @Test(arguments: [
        ([:], true), (["NO_COLOR": ""], true), (["NO_COLOR": "1"], false), (["TERM": "dumb"], false),
    ])
    func `A terminal gets colour unless asked not to`(environment: [String: String], hasColour: Bool) throws {
        var (screen, terminal): (Int32, Int32) = (0, 0)
        var name = [CChar](repeating: 0, count: 256)
        try #require(openpty(&screen, &terminal, &name, nil, nil) == 0)
        defer { _ = [close(screen), close(terminal)] }
        let path = String(decoding: name.prefix { $0 != 0 }.map(UInt8.init), as: UTF8.self)
        let file = try LogFile(appendingTo: URL(filePath: path))
        serve(to: LogSink(file, format: .readable, environment: environment))
        let shown = FileHandle(fileDescriptor: screen).availableData
        #expect(shown.contains(0x1B) == hasColour)
    }
}
