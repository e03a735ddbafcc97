extension Text {
    /// Both lists as one, with `-` before what is only expected and `+` before what only happened; empty if they agree.
    static func comparison<Element>(
        expected: [Element], actual: [Element], by isSame: (Element, Element) -> Bool = { areSame($0, $1) },
        describe: (Element) -> String = { value($0) }
    ) -> [String] {
        if expected.elementsEqual(actual, by: isSame) { return [] }
        var (missing, extra): (Set<Int>, Set<Int>) = ([], [])
        for change in actual.difference(from: expected, by: isSame) {
            switch change {
            case .remove(let offset, _, _): missing.insert(offset)
            case .insert(let offset, _, _): extra.insert(offset)
            }
        }
        var lines: [String] = []
        var (left, right) = (0, 0)
        while left < expected.count || right < actual.count {
            if missing.contains(left) {
                lines.append("- " + describe(expected[left]))
                left += 1
            } else if extra.contains(right) {
                lines.append("+ " + describe(actual[right]))
                right += 1
            } else {
                lines.append("  " + describe(actual[right]))
                (left, right) = (left + 1, right + 1)
            }
        }
        return lines
    }
}
