extension ListPair {
    func id(of element: Any) -> AnyHashable? {
        (element as? any Identifiable)?.erasedID
    }

    /// Matches elements by id. Those that share an id are matched in order.
    func editsByID(_ oldRange: Range<Int>, _ newRange: Range<Int>) -> [ListEdit] {
        var unmatched = Dictionary(grouping: oldRange.reversed()) { id(of: old($0)) }
        let origins = newRange.map { unmatched[id(of: new($0))]?.popLast() }
        let inPlace = origins.compactMap { $0 }.longestRisingRun

        let removals = unmatched.values.joined().sorted().map(ListEdit.removed)
        let rest = zip(origins, newRange).map { origin, position -> ListEdit in
            guard let origin else { return .inserted(new: position) }
            return inPlace.contains(origin)
                ? .paired(old: origin, new: position) : .moved(old: origin, new: position)
        }
        return removals + rest
    }
}

extension Identifiable {
    fileprivate var erasedID: AnyHashable { id }
}
