import SluicePlugins

/// What is watched. A mark moves from `unsent` to `sending` to `saved`, and the newest one wins.
///
/// A failed save only forgets what it was sending. So a rollback cannot overwrite a newer edit, and
/// nothing reaches `saved` that the service has not confirmed.
package struct Watchlist: Equatable, Codable, Sendable {
    /// How a film's mark is shown.
    package enum Status: Equatable, Sendable {
        case unwatched, watched, saving
    }

    package let strategy: SaveStrategy
    /// What the service has confirmed. This is the part that is remembered.
    package var saved = Library()
    /// Marks that are on their way to the service.
    package var sending: Marks = [:]
    /// Marks that wait for an earlier save of the same film, which they might otherwise overtake.
    package var unsent: Marks = [:]
    package var history = UndoStatus()

    package init(strategy: SaveStrategy) {
        self.strategy = strategy
    }

    /// The library as it will be if every save succeeds. Setting it asks for the saves that get there.
    package var wanted: Library {
        get {
            var library = saved
            library.apply(sending)
            library.apply(unsent)
            return library
        }
        set { unsent.merge(wanted.changes(to: newValue)) { _, new in new } }
    }

    /// Whether every mark has been saved or has failed.
    package var isSettled: Bool { sending.isEmpty && unsent.isEmpty }

    package func status(of id: Movie.ID) -> Status {
        switch strategy {
        case .optimistic: wantsWatched(id) ? .watched : .unwatched
        case .inProgress where isSaving(id): .saving
        case .pessimistic, .inProgress: saved.watched.contains(id) ? .watched : .unwatched
        }
    }

    func wantsWatched(_ id: Movie.ID) -> Bool {
        unsent[id] ?? sending[id] ?? saved.watched.contains(id)
    }

    func acceptsTaps(on id: Movie.ID) -> Bool {
        status(of: id) != .saving
    }

    var readyToSend: Marks {
        unsent.filter { sending[$0.key] == nil }
    }

    private func isSaving(_ id: Movie.ID) -> Bool {
        unsent[id] != nil || sending[id] != nil
    }
}
