import Foundation
import MoviesFeature
import Sluice

/// One run of the program, from making the store to the last save.
@MainActor
final class Session {
    private static let fatalSignals = [SIGINT, SIGTERM, SIGHUP, SIGQUIT]

    private let store: Store<MoviesState>
    private let frontEnd: any FrontEnd

    init(options: Options) throws {
        store = Store(
            initialState: MoviesState(strategy: options.strategy),
            reducer: Movies.reducer,
            middleware: Movies.middleware(service: try Self.service(for: options)))
        let view = store.viewStore
        frontEnd = Console.isInteractive ? FullScreen(store: view) : LineByLine(store: view)
    }

    /// Returns the exit status.
    func run() async -> Int32 {
        let notices = store.subscribe(toEach: \.notices) { [frontEnd] in frontEnd.tell($0) }
        defer { notices.cancel() }

        // Not a task group, which would wait for a read of the keyboard that cannot be cancelled.
        let (endings, end) = AsyncStream.makeStream(of: Int32.self)
        Signals.intercept(Self.fatalSignals)
        let work = Task {
            let succeeded = await frontEnd.run()
            frontEnd.close()
            await finishSaving()
            if !Task.isCancelled { end.yield(succeeded ? 0 : 1) }
        }
        Task {
            let signal = await nextFatalSignal()
            work.cancel()
            frontEnd.close()
            await finishSaving(within: .seconds(1))
            end.yield(128 + signal)
        }
        let status = await endings.first { @Sendable _ in true }
        if !store.watchlist.isSettled { Console.report("stopped before the last marks were saved") }
        return status ?? 1
    }

    private func nextFatalSignal() async -> Int32 {
        while true {
            for signal in await Signals.next() {
                if Self.fatalSignals.contains(signal) { return signal }
                frontEnd.receive(signal: signal)
            }
        }
    }

    private func finishSaving(within limit: Duration) async {
        let wait = Task { await finishSaving() }
        Task {
            try await Task.sleep(for: limit)
            wait.cancel()
        }
        await wait.value
    }

    private func finishSaving() async {
        for await isSettled in store.values(of: \.watchlist.isSettled) where isSettled { return }
    }

    private static func service(for options: Options) throws -> any MovieService {
        if let server = options.server { return HTTPMovieService(server: server) }
        let catalog = try options.catalog.map(Catalog.init(file:)) ?? .builtIn()
        return EmbeddedMovieService(catalog: catalog, latency: options.latency, failRate: options.failRate)
    }
}
