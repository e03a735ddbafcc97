extension ListEdit {
    /// The search costs the square of this, and a longer list of edits would not be read.
    private static let mostEdits = 32

    /// How far some edits get into both lists.
    private struct Progress {
        var old: Range<Int>
        var new: Range<Int>
        var edits: [ListEdit] = []

        var diagonal: Int { new.count - old.count }

        /// What is left to do. On a tie, a replacement reads better than a removal and an insertion.
        var cost: (Int, Int) { (old.count, edits.count { if case .paired = $0 { false } else { true } }) }

        var continuations: [Progress] {
            var steps: [Progress] = []
            if let i = old.first, let j = new.first {
                steps.append(after(.paired(old: i, new: j), old.dropFirst(), new.dropFirst()))
            }
            if let i = old.first { steps.append(after(.removed(old: i), old.dropFirst(), new)) }
            if let j = new.first { steps.append(after(.inserted(new: j), old, new.dropFirst())) }
            return steps
        }

        private func after(_ edit: ListEdit, _ old: Range<Int>, _ new: Range<Int>) -> Progress {
            Progress(old: old, new: new, edits: edits + [edit])
        }

        mutating func skipEqualElements(by isEqual: (Int, Int) -> Bool) {
            while let i = old.first, let j = new.first, isEqual(i, j) {
                old.removeFirst()
                new.removeFirst()
            }
        }
    }

    /// The fewest replacements, removals and insertions, by Ukkonen's algorithm.
    ///
    /// If there are many, elements are paired by position instead.
    static func fewest(from old: Range<Int>, to new: Range<Int>, by isEqual: (Int, Int) -> Bool) -> [Self] {
        var front = [Progress(old: old, new: new)]
        for _ in 0...mostEdits {
            if let done = front.first(where: { $0.old.isEmpty && $0.new.isEmpty }) { return done.edits }
            let steps = front.flatMap(\.continuations).map { ($0.diagonal, $0) }
            let furthest = Dictionary(steps) { $1.cost < $0.cost ? $1 : $0 }
            front = furthest.values.sorted { $0.diagonal < $1.diagonal }
            for index in front.indices { front[index].skipEqualElements(by: isEqual) }
        }
        return zip(old, new).map(paired) + old.dropFirst(new.count).map(removed)
            + new.dropFirst(old.count).map(inserted)
    }
}
