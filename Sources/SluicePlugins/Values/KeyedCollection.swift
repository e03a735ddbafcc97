/// A dictionary or a set, with its element types hidden.
protocol KeyedCollection {
    var count: Int { get }
    var isSet: Bool { get }

    /// The first entries in an order that is the same in every process. A set's members are its keys.
    func first(_ limit: Int) -> [(key: Any, value: Any)]

    /// The entries, in that order, that are on one side only or whose values may differ.
    func entries(pairedWith new: Any) -> [PartPair]
}

extension Dictionary: KeyedCollection {
    var isSet: Bool { false }

    func first(_ limit: Int) -> [(key: Any, value: Any)] {
        keys.inStableOrder(limit: limit).compactMap { key in self[key].map { (key, $0) } }
    }

    func entries(pairedWith new: Any) -> [PartPair] {
        let new = new as? Self ?? [:]
        let isSurelyEqual = quickEquality(of: Value.self)
        let added = new.keys.filter { index(forKey: $0) == nil }
        let changed = filter { key, old in new[key].map { !isSurelyEqual(old, $0) } ?? true }
        return (added + changed.keys).inStableOrder().map { key in
            PartPair(step: .key(key), old: self[key].map { $0 as Any }, new: new[key].map { $0 as Any })
        }
    }
}

extension Set: KeyedCollection {
    var isSet: Bool { true }

    func first(_ limit: Int) -> [(key: Any, value: Any)] {
        inStableOrder(limit: limit).map { ($0, $0) }
    }

    func entries(pairedWith new: Any) -> [PartPair] {
        symmetricDifference(new as? Self ?? []).inStableOrder().map { member in
            contains(member) ? PartPair(step: .name(""), old: member) : PartPair(step: .name(""), new: member)
        }
    }
}

extension Sequence {
    /// The first elements by `<` if they have it, and otherwise by their text.
    fileprivate func inStableOrder(limit: Int = .max) -> [Element] {
        if let type = Element.self as? any Comparable.Type,
            let precedes = type.ordering as? (Element, Element) -> Bool
        {
            return smallest(limit, by: precedes)
        }
        return lazy.map { (text: ValueWriter.sortKey(of: $0), element: $0) }
            .smallest(limit) { $0.text < $1.text }
            .map(\.element)
    }

    /// The start of the sorted sequence, without the cost of sorting all of it.
    private func smallest(_ limit: Int, by precedes: (Element, Element) -> Bool) -> [Element] {
        var best: [Element] = []
        var cutoff: Element?
        for element in self {
            if let cutoff, !precedes(element, cutoff) { continue }
            best.append(element)
            if best.count / 2 > limit {
                best = Array(best.sorted(by: precedes).prefix(limit))
                cutoff = best.last
            }
        }
        return Array(best.sorted(by: precedes).prefix(limit))
    }
}

extension Comparable {
    fileprivate static var ordering: Any { { (a: Self, b: Self) in a < b } }
}
