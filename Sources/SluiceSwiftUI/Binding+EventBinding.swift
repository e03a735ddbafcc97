// This file has not yet been built with an Apple SDK. The rest of the module is portable, and tested on Linux.
#if canImport(SwiftUI)
import Sluice
import SwiftUI

extension Binding {
    /// Creates a binding that reads from a main-actor store, and writes by sending it an event.
    ///
    /// ```swift
    /// TextField("Search", text: Binding(store.binding(\.query) { SearchEvent.didType($0) }))
    /// ```
    @MainActor public init(_ binding: EventBinding<Value>) {
        self.init(get: { @MainActor in binding.value }, set: { @MainActor value in binding.value = value })
    }
}
#endif
