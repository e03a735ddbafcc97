extension ListPair {
    func id(of element: Any) -> AnyHashable? {
        (element as? any Identifiable)?.erasedID
    }

    /// Matches elements by id. Those that share an id are matched in order.
    func editsByID(_ oldRange: Range<Int>, _ newRange: Range<Int>) -> [ListEdit] {
        var unmatched = Dictionary(grouping: oldRange.reversed()) { id(of: old($0)) }
        let origins = newRange.map { unmatched[id(of: new($0))]?.popLast() }
        let inPlace = longestRisingRun(in: origins.compactMap { $0 })

        let removals = unmatched.values.joined().sorted().map(ListEdit.removed)
        let rest = zip(origins, newRange).map { origin, position -> ListEdit in
            guard let origin else { return .inserted(new: position) }
            return inPlace.contains(origin)
                ? .paired(old: origin, new: position) : .moved(old: origin, new: position)
        }
        return removals + rest
    }

    /// The most numbers that can be kept so that they rise. All others count as moved.
    private func longestRisingRun(in numbers: [Int]) -> Set<Int> {
        var lowestEndByLength: [Int] = []
        var predecessors: [Int: Int] = [:]
        for number in numbers {
            var (low, high) = (0, lowestEndByLength.count)
            while low < high {
                let middle = (low + high) / 2
                if lowestEndByLength[middle] < number { low = middle + 1 } else { high = middle }
            }
            if low > 0 { predecessors[number] = lowestEndByLength[low - 1] }
            if low < lowestEndByLength.count {
                lowestEndByLength[low] = number
            } else {
                lowestEndByLength.append(number)
            }
        }
        guard let end = lowestEndByLength.last else { return [] }
        return Set(sequence(first: end) { predecessors[$0] })
    }
}

extension Identifiable {
    fileprivate var erasedID: AnyHashable { id }
}
