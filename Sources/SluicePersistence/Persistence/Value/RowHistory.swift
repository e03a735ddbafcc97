import Foundation

/// Tells a row that is opened again from a new row that has taken a removed row's id.
///
/// Both find a file at their location. A row that is opened again starts from a placeholder or from what was saved.
/// A new one starts with content that is in neither.
enum RowHistory {
    enum Verdict { case reopened, new, unknown }

    /// One text or number in a value.
    private struct Piece: Hashable {
        let hash: Int
        /// False for what a placeholder may well hold anew each time, such as a count.
        var isTelling = true
    }

    private static let capacity = 1_000
    /// What the last row at each location started with, for the locations that were left most recently.
    private static let starts = Locked<(recent: [String: Set<Piece>], older: [String: Set<Piece>])>(
        ([:], [:]))

    static func noteEnd(ofRowStartingWith initial: some Encodable, at location: String) {
        let content = content(of: initial)
        starts.withLock {
            if $0.recent.count == capacity { $0 = ([:], $0.recent) }
            $0.recent[location] = content
        }
    }

    /// - Parameter hasMoved: Whether the row is known to have come here from another location.
    static func judge<Part: Encodable>(
        _ initial: Part, finding saved: Part, at location: String, hasMoved: Bool
    )
        -> Verdict
    {
        let earlier = hasMoved ? [] : starts.withLock { $0.recent[location] ?? $0.older[location] }
        var unfamiliar = content(of: initial).subtracting(earlier ?? [])
        if !unfamiliar.isEmpty { unfamiliar.subtract(content(of: saved)) }
        if unfamiliar.isEmpty { return .reopened }
        return hasMoved || earlier != nil && unfamiliar.contains(where: \.isTelling) ? .new : .unknown
    }

    /// Whether the value is an empty string or collection, nil, zero or false.
    static func isBlank(_ value: some Encodable) -> Bool {
        let blanks: [JSON] = [.null, "", [], [:], 0, false]
        return (try? ValueCoding.json(of: value)).map { blanks.contains($0) } ?? false
    }

    /// It leaves out UUIDs, and numbers as large as a date, since a placeholder makes new ones each time.
    private static func content(of value: some Encodable) -> Set<Piece> {
        var pieces: Set<Piece> = []
        func collect(_ json: JSON, isField: Bool) {
            switch json {
            case .string(let text) where !text.isEmpty && UUID(uuidString: text) == nil:
                pieces.insert(Piece(hash: text.hashValue))
            case .number(let text) where json != 0 && !(isField && Double(text) ?? 0 > 1e8):
                pieces.insert(Piece(hash: text.hashValue, isTelling: !isField))
            case .array(let elements): for element in elements { collect(element, isField: false) }
            case .object(let members): for member in members { collect(member.value, isField: true) }
            default: break
            }
        }
        collect((try? ValueCoding.json(of: value)) ?? .null, isField: false)
        return pieces
    }
}
