import Sluice

/// The figures of some of the stores that share a ``StoreMetrics``.
struct MetricsTable {
    private struct Row {
        let type: ObjectIdentifier
        /// It is worked out once, when the type is first seen.
        let label: String
        var events = noMessages
        var actions = noMessages
        var effects = noEffects
    }

    /// Rows share these, so that a histogram takes memory only once something is counted in it.
    private static let noMessages = MetricsSnapshot.Messages()
    private static let noEffects = MetricsSnapshot.Effects()

    var queueDepth = MetricsSnapshot().queueDepth
    /// Sorted by type. Bisecting a few hundred is quicker than hashing one.
    private var rows: [Row] = []
    private let labels: TypeLabels

    init(labels: TypeLabels) {
        self.labels = labels
    }

    mutating func update(for message: MessageRecord, _ change: (inout MetricsSnapshot.Messages) -> Void) {
        let index = indexOfRow(for: message.cause.messageType)
        if message.kind == .event { change(&rows[index].events) } else { change(&rows[index].actions) }
    }

    mutating func update(for effect: EffectRecord, _ change: (inout MetricsSnapshot.Effects) -> Void) {
        let index = indexOfRow(for: effect.cause?.messageType)
        change(&rows[index].effects)
    }

    func add(to snapshot: inout MetricsSnapshot) {
        for row in rows {
            if row.events != Self.noMessages { snapshot.events[row.label, default: .init()].add(row.events) }
            if row.actions != Self.noMessages {
                snapshot.actions[row.label, default: .init()].add(row.actions)
            }
            if row.effects != Self.noEffects {
                snapshot.effects[row.label, default: .init()].add(row.effects)
            }
        }
        snapshot.queueDepth.add(queueDepth)
    }

    /// Adds a row if the type has none.
    private mutating func indexOfRow(for type: Any.Type?) -> Int {
        let key = ObjectIdentifier(type ?? Never.self)
        var (low, high) = (0, rows.count)
        while low < high {
            let middle = (low + high) / 2
            if rows[middle].type < key { low = middle + 1 } else { high = middle }
        }
        if low == rows.count || rows[low].type != key {
            rows.insert(Row(type: key, label: labels.label(for: type)), at: low)
        }
        return low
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
