/// The films that are known to be watched, whether or not today's catalog has them.
package struct Library: Equatable, Sendable {
    package var watched: Set<Movie.ID>

    package init(watched: Set<Movie.ID> = []) {
        self.watched = watched
    }

    mutating func apply(_ marks: Marks) {
        for (id, isWatched) in marks {
            if isWatched { watched.insert(id) } else { watched.remove(id) }
        }
    }

    /// The marks that would turn this library into `other`.
    func changes(to other: Library) -> Marks {
        let changed = watched.symmetricDifference(other.watched)
        return Marks(uniqueKeysWithValues: changed.map { ($0, other.watched.contains($0)) })
    }
}

extension Library: Codable {
    private enum CodingKeys: CodingKey {
        case watched
    }

    // A set's order changes from run to run, and a replay would take that for a change of state.
    package func encode(to encoder: any Encoder) throws {
        var values = encoder.container(keyedBy: CodingKeys.self)
        try values.encode(watched.sorted(), forKey: .watched)
    }
}
