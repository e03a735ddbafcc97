/// A property, an element or an entry of two values, which may differ. A side that lacks it is nil.
struct PartPair {
    /// What the part adds to a path.
    enum Step {
        /// Such as `.title`. It is empty for what an optional wraps, and for a member of a set.
        case name(String)
        case index(Int)
        case key(Any)
    }

    var step: Step
    var old: Any?
    var new: Any?
    /// The old position of an element that moved. A change inside that element is another pair.
    var movedFrom: Int?
}

extension Shape {
    /// The parts of this value, each with its match in another of the same type. Nil if the two differ as wholes.
    func parts(pairedWith new: Shape) -> (any Sequence<PartPair>)? {
        switch (self, new) {
        case (.optional(let old), .optional(let new)) where (old == nil) == (new == nil):
            return old == nil ? [] : [PartPair(step: .name(""), old: old, new: new)]
        case (.enumCase(let name, let old), .enumCase(let newName, let new)) where name == newName:
            let isBare = old.count == 1 && old[0].label == nil
            return Self.pair(old, new) { isBare ? ".\(name)" : ".\(name).\($0)" }
        case (.record(let old), .record(let new)):
            return Self.pair(old, new) { ".\($0)" }
        case (.list(let old), .list(let new)):
            return old.elements(pairedWith: new)
        case (.keyed(let old), .keyed(let new)):
            return old.entries(pairedWith: new)
        default:
            return nil
        }
    }

    private static func pair(_ old: [Field], _ new: [Field], name: (String) -> String) -> [PartPair]? {
        guard old.map(\.label) == new.map(\.label) else { return nil }
        return old.indices.map { index in
            let step = PartPair.Step.name(name(old[index].label ?? "\(index)"))
            return PartPair(step: step, old: old[index].value, new: new[index].value)
        }
    }
}
