import Sluice

/// The figures of some of the stores that share a ``StoreMetrics``.
struct MetricsTable {
    var events: ByType<MetricsSnapshot.Messages>
    var actions: ByType<MetricsSnapshot.Messages>
    var effects: ByType<MetricsSnapshot.Effects>
    var queueDepth = MetricsSnapshot().queueDepth

    init(labels: TypeLabels) {
        events = ByType(labels: labels, empty: MetricsSnapshot.Messages())
        actions = events
        effects = ByType(labels: labels, empty: MetricsSnapshot.Effects())
    }

    func add(to snapshot: inout MetricsSnapshot) {
        for row in events.rows { snapshot.events[row.label, default: events.empty].add(row.figures) }
        for row in actions.rows { snapshot.actions[row.label, default: actions.empty].add(row.figures) }
        for row in effects.rows { snapshot.effects[row.label, default: effects.empty].add(row.figures) }
        snapshot.queueDepth.add(queueDepth)
    }
}

/// Figures for each message type. A type's name is worked out once, the first time that it is seen.
struct ByType<Figures: Sendable>: Sendable {
    let empty: Figures
    private(set) var rows: [(label: String, figures: Figures)] = []
    /// Sorted by type. Bisecting a few hundred is quicker than hashing one.
    private var rowsOfTypes: [(type: ObjectIdentifier, row: Int)] = []
    private let labels: TypeLabels

    init(labels: TypeLabels, empty: Figures) {
        self.labels = labels
        self.empty = empty
    }

    mutating func update(_ type: Any.Type?, _ change: (inout Figures) -> Void) {
        let key = ObjectIdentifier(type ?? Never.self)
        var (low, high) = (0, rowsOfTypes.count)
        while low < high {
            let middle = (low + high) / 2
            if rowsOfTypes[middle].type < key { low = middle + 1 } else { high = middle }
        }
        if low == rowsOfTypes.count || rowsOfTypes[low].type != key {
            rowsOfTypes.insert((key, row(for: type)), at: low)
        }
        change(&rows[rowsOfTypes[low].row].figures)
    }

    private mutating func row(for type: Any.Type?) -> Int {
        let label = labels.label(for: type)
        let row = rows.firstIndex { $0.label == label } ?? rows.count
        if row == rows.count { rows.append((label, empty)) }
        return row
    }
}

/// Gives types their labels, until there are as many as the limit allows.
final class TypeLabels: Sendable {
    private let limit: Int
    private let given = Locked<Set<String>>([])

    init(limit: Int) {
        self.limit = limit
    }

    func label(for type: Any.Type?) -> String {
        guard let type else { return "(none)" }
        let name = MessageName(type: type).typeName
        return given.withLock { given in
            if given.count < limit { given.insert(name) }
            return given.contains(name) ? name : "(other)"
        }
    }
}
