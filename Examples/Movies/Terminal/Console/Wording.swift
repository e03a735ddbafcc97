import MoviesFeature
import SluicePlugins

// How the state reads, the same on a pipe and in full screen.

extension Watchlist.Status {
    var box: String {
        switch self {
        case .unwatched: "[ ]"
        case .watched: "[x]"
        case .saving: "[~]"
        }
    }
}

extension MovieRow.Download {
    var note: String {
        switch self {
        case .idle: ""
        case .running(let percent): "downloading \(percent)%"
        case .finished: "downloaded"
        case .failed: "download failed"
        }
    }
}

extension MoviesState {
    /// The visible rows, as `list` prints them.
    package var listing: [String] {
        list.visibleRows.enumerated().map { index, row in
            let line = "\(index + 1). \(watchlist.status(of: row.id).box) \(row.movie.label)"
            return row.download == .idle ? line : "\(line) - \(row.download.note)"
        }
    }

    /// A few words, for as long as marks are not being remembered.
    var libraryWarning: String? {
        let causes: [PersistenceError.Kind: String] = [.inUse: "is in use", .saveFailed: "cannot be written"]
        return libraryFailure.map { "Not saving marks: the library \(causes[$0] ?? "cannot be read")" }
    }

    /// The details page as paragraphs, the first of which is its heading. Empty if the page is closed.
    var detailsPage: [String] {
        guard let details else { return [] }
        let heading = "\(watchlist.status(of: details.id).box) \(details.movie.label)"
        switch details.content {
        case .loading: return [heading, "Loading…"]
        case .failed(let reason): return [heading, "Could not load the details: \(reason)"]
        case .loaded(let credits):
            return [heading, "Genres: \(names(credits.genres))", "Cast: \(names(credits.cast))"]
        }
    }

    private func names(_ names: [String]) -> String {
        names.isEmpty ? "not known" : names.joined(separator: ", ")
    }
}
