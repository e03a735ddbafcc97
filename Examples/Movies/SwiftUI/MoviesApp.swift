// The SwiftUI front end has not yet been built with an Apple SDK.
#if canImport(SwiftUI)
import Foundation
import MoviesFeature
import Sluice
import SluicePlugins
import SwiftUI

@main
struct MoviesApp: App {
    @State private var store = Result { try Self.makeStore() }

    #if os(macOS)
    /// `swift run` makes no app bundle, and without one the window would never get the keyboard.
    init() { NSApplication.shared.setActivationPolicy(.regular) }
    #endif

    var body: some Scene {
        WindowGroup {
            switch store {
            case .success(let store): MovieListView(store: store.viewStore)
            case .failure(let error): Text(verbatim: "\(error)")
            }
        }
    }

    @MainActor private static func makeStore() throws -> Store<MoviesState> {
        let service = EmbeddedMovieService(catalog: try .builtIn(), latency: .milliseconds(200))
        let library = URL.applicationSupportDirectory.appending(path: "sluice-movies/library.json")
        let middleware = Pipeline<MoviesState> {
            Movies.middleware(service: service, refreshingEvery: .seconds(30))
            Movies.library(in: FileStorage(library))
        }
        return Store(initialState: MoviesState(), reducer: Movies.reducer, middleware: middleware)
    }
}
#else
@main
enum MoviesApp {
    static func main() {
        print("This front end needs SwiftUI. `swift run movies` runs the same feature in a terminal.")
    }
}
#endif
