/// An array whose copies share all that they have not changed.
///
/// The elements are the leaves of a tree of four levels, sixteen wide below its root, so a write to a shared
/// array of 100,000 elements copies about 70 values. Every chunk but the last of its level is full, and none is
/// empty: equal arrays have the same shape.
@usableFromInline
struct ChunkedArray<Element> {
    @usableFromInline var root: [[[[Element]]]] = []
    @usableFromInline var count = 0

    @inlinable init() {}

    @inlinable subscript(position: Int) -> Element {
        get {
            let (branch, twig, leaf, slot) = path(to: position)
            return root[branch][twig][leaf][slot]
        }
        _modify {
            let (branch, twig, leaf, slot) = path(to: position)
            yield &root[branch][twig][leaf][slot]
        }
    }

    @inlinable mutating func append(_ element: Element) {
        let (branch, twig, leaf, slot) = path(to: count)
        if slot == 0 {
            if leaf == 0 {
                if twig == 0 { root.append([]) }
                root[branch].append([])
            }
            root[branch][twig].append([])
            // Reserving for the first leaf too would make a list of one element as large as one of sixteen.
            if count > 0 { root[branch][twig][leaf].reserveCapacity(16) }
        }
        root[branch][twig][leaf].append(element)
        count += 1
    }

    @inlinable mutating func replaceSubrange(_ range: Range<Int>, with elements: [Element]) {
        if range.count == elements.count {
            for offset in elements.indices { self[range.lowerBound + offset] = elements[offset] }
            return
        }
        let tail = range.upperBound..<count
        // Holding the old version for no tail would make each removal from the end copy its chunks.
        let old = tail.isEmpty ? Self() : self
        truncate(to: range.lowerBound)
        for element in elements { append(element) }
        for position in tail { append(old[position]) }
    }

    @inlinable mutating func truncate(to newCount: Int) {
        count = newCount
        guard newCount > 0 else {
            root = []
            return
        }
        let (branch, twig, leaf, slot) = path(to: newCount - 1)
        root.removeLast(root.count - branch - 1)
        root[branch].removeLast(root[branch].count - twig - 1)
        root[branch][twig].removeLast(root[branch][twig].count - leaf - 1)
        root[branch][twig][leaf].removeLast(root[branch][twig][leaf].count - slot - 1)
    }

    @inlinable func path(to position: Int) -> (branch: Int, twig: Int, leaf: Int, slot: Int) {
        (position >> 12, position >> 8 & 15, position >> 4 & 15, position & 15)
    }
}

extension ChunkedArray: Sendable where Element: Sendable {}
