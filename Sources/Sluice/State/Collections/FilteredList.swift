/// The rows of an ``IdentifiedList`` that pass a test, in an order of their own, kept up to date row by row.
///
/// ```swift
/// var open = FilteredList(todos, where: { !$0.isDone }, sortedBy: { $0.title < $1.title })
/// todos[id: 7]?.isDone = true
/// open.update(from: todos)    // Looks at that row, and at no other.
/// ```
///
/// Both closures must depend on the rows alone, and the rows must be values. To change the test or the order, make a
/// new filtered list.
package struct FilteredList<Element: Identifiable & SendableMetatype> {
    /// The rows that pass the test, sorted. Rows that compare equal are in the order of the source.
    ///
    /// An update edits this list in place, so ``IdentifiedList/changes(since:)`` tells cheaply what it did.
    package private(set) var rows: IdentifiedList<Element> = []

    private var source: IdentifiedList<Element>
    private let isIncluded: @Sendable (Element) -> Bool
    private let precedes: @Sendable (Element, Element) -> Bool

    /// Filters and sorts a list. By default every row is included, and rows keep the order of the source.
    package init(
        _ source: IdentifiedList<Element>,
        where isIncluded: @escaping @Sendable (Element) -> Bool = { _ in true },
        sortedBy areInIncreasingOrder: @escaping @Sendable (Element, Element) -> Bool = { _, _ in false }
    ) {
        self.source = source
        self.isIncluded = isIncluded
        precedes = areInIncreasingOrder
        rebuild()
    }

    /// Brings ``rows`` up to date with a later copy of the source.
    ///
    /// - Complexity: O(log² *n*) for each row that differs. A source with repeated ids is filtered and sorted afresh.
    package mutating func update(from newSource: IdentifiedList<Element>) {
        let old = exchange(&source, with: newSource)
        let changes = source.changes(since: old)
        if changes.isEmpty { return }
        let count =
            changes.removed.count + changes.inserted.count + changes.moved.count + changes.edited.count
        if count > 16 + source.count / 8 || source.hasRepeats || old.hasRepeats {
            return rebuild()
        }

        // Every row that is out of place must go before any is put in, or the binary search would go astray.
        var arriving = Set(changes.inserted.map(\.index) + changes.moved.map(\.index))
        for id in changes.removed.map(\.id) + changes.moved.map(\.id) { rows.remove(id: id) }
        for edit in changes.edited {
            let row = source[edit.index]
            if let listed = rows[id: edit.id], isIncluded(row), !precedes(listed, row), !precedes(row, listed)
            {
                rows[id: edit.id] = row
            } else {
                rows.remove(id: edit.id)
                arriving.insert(edit.index)
            }
        }
        for index in arriving.sorted() where isIncluded(source[index]) { insertRow(fromSourceAt: index) }
    }

    private mutating func insertRow(fromSourceAt index: Int) {
        let row = source[index]
        let position = rows.partitionPoint { other in
            precedes(row, other) || !precedes(other, row) && index < source.index(id: other.id) ?? 0
        }
        rows.insert(row, at: position)
    }

    private mutating func rebuild() {
        rows = IdentifiedList(Array(source).filter(isIncluded).sorted(by: precedes))
    }
}

extension FilteredList: Sendable where Element: Sendable {}
