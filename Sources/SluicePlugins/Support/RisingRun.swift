extension [Int] {
    /// The most of these distinct numbers that can stay where they are and rise. All others count as moved.
    var longestRisingRun: Set<Int> {
        var lowestEndByLength: [Int] = []
        var predecessors: [Int: Int] = [:]
        for number in self {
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
        return lowestEndByLength.last.map { Set(sequence(first: $0) { predecessors[$0] }) } ?? []
    }
}
