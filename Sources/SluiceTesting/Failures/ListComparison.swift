extension Text {
    /// Both lists as one, with `-` before what is only expected and `+` before what only happened; empty if they agree.
    static func comparison<Element>(
        expected: [Element], actual: [Element], by isSame: (Element, Element) -> Bool = { areSame($0, $1) },
        describe: (Element) -> String = { value($0) }
    ) -> [String] {
        if expected.elementsEqual(actual, by: isSame) { return [] }
        // The first row is for what comes before the first element. Each other row begins with an element.
        var rows = [[]] + expected.map { ["  " + describe($0)] }
        for change in actual.difference(from: expected, by: isSame) {
            switch change {
            case .remove(let offset, let element, _):
                let row = rows.remove(at: offset + 1)
                rows[offset] += ["- " + describe(element)] + row.dropFirst()
            case .insert(let offset, let element, _):
                rows.insert(["+ " + describe(element)], at: offset + 1)
            }
        }
        return Array(rows.joined())
    }
}
