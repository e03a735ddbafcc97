import Sluice

/// The films, and the search that narrows them.
package struct MovieList: Equatable, Codable, Sendable {
    package enum Phase: Codable, Sendable {
        case loading, loaded, unavailable
    }

    /// A search hides rows without removing them, so their downloads go on.
    package var rows: IdentifiedList<MovieRow>
    /// What the user has typed.
    package var query = ""
    /// Whether the rows that are shown have yet to catch up with the query.
    package var isSearching = false
    /// The latest results, or nil when no search applies.
    package var matches: [Movie.ID]?
    /// The films that a refresh must not bring back.
    package var removed: [Movie.ID] = []
    package var phase: Phase

    package init(movies: [Movie] = []) {
        rows = IdentifiedList(movies.map(MovieRow.init))
        phase = movies.isEmpty ? .loading : .loaded
    }

    /// The rows that the user sees.
    package var visibleRows: IdentifiedList<MovieRow> {
        matches.map { IdentifiedList($0.compactMap { rows[id: $0] }) } ?? rows
    }

    /// The film in one of the visible rows, if there is such a row.
    package func movie(atRow index: Int) -> Movie? {
        let visible = visibleRows
        return visible.indices.contains(index) ? visible[index].movie : nil
    }

    /// The rows for a fresh catalog. A film that was already here keeps its download.
    func rows(for movies: [Movie]) -> IdentifiedList<MovieRow> {
        let removed = Set(removed)
        let fresh = movies.filter { !removed.contains($0.id) }.map { movie in
            var row = MovieRow(movie: movie)
            row.download = rows[id: movie.id]?.download ?? .idle
            return row
        }
        return IdentifiedList(fresh)
    }
}
