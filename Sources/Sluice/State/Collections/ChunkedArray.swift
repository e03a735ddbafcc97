/// An array whose copies share all that they have not changed.
///
/// The elements are in the leaves of a tree of four levels. The two middle levels are sixteen wide, and so are the
/// leaves by default, so a write to a shared array of 100,000 elements copies about 70 values. Every chunk but the
/// last of its level is full, and none is empty: equal arrays have the same shape.
@usableFromInline
struct ChunkedArray<Element> {
    @usableFromInline var root: [[[[Element]]]] = []
    @usableFromInline var count = 0
    @usableFromInline let leafBits: Int

    /// - Parameter leafBits: A leaf holds two to this power. Plain numbers are cheap to copy, and suit wide leaves.
    @inlinable init(leafBits: Int = 4) { self.leafBits = leafBits }

    init(repeating element: Element, count: Int, leafBits: Int) {
        self.leafBits = leafBits
        while self.count < count {
            addLeaf(Array(repeating: element, count: min(count - self.count, 1 << leafBits)))
        }
    }

    @inlinable subscript(position: Int) -> Element {
        get {
            let (branch, twig, leaf, offset) = path(to: position)
            return root[branch][twig][leaf][offset]
        }
        _modify {
            let (branch, twig, leaf, offset) = path(to: position)
            yield &root[branch][twig][leaf][offset]
        }
    }

    @inlinable mutating func append(_ element: Element) {
        let (branch, twig, leaf, offset) = path(to: count)
        if offset == 0 {
            addLeaf([])
            // Reserving for the first leaf too would make an array of one element as large as a full leaf.
            if count > 0 { root[branch][twig][leaf].reserveCapacity(1 &<< leafBits) }
        }
        root[branch][twig][leaf].append(element)
        count += 1
    }

    /// Replaces the element at a position, or appends if the position is the end.
    @inlinable mutating func put(_ element: Element, at position: Int) {
        if position == count { append(element) } else { self[position] = element }
    }

    @inlinable mutating func addLeaf(_ elements: [Element]) {
        let (branch, twig, leaf, _) = path(to: count)
        if leaf == 0 {
            if twig == 0 { root.append([]) }
            root[branch].append([])
        }
        root[branch][twig].append(elements)
        count += elements.count
    }

    @inlinable func path(to position: Int) -> (branch: Int, twig: Int, leaf: Int, offset: Int) {
        let leaf = position &>> leafBits
        return (leaf >> 8, leaf >> 4 & 15, leaf & 15, position & (1 &<< leafBits &- 1))
    }

    /// Calls `body` with each position of either array that is not in a leaf that both share, in ascending order.
    @inlinable func forEachUnshared(with other: Self, _ body: (Int, Element?, Element?) -> Void) {
        func forEachUnshared<Part>(_ own: [[Part]], _ other: [[Part]], _ body: (Int, [Part], [Part]) -> Void)
        {
            for index in 0..<max(own.count, other.count) {
                let parts = (index < own.count ? own[index] : [], index < other.count ? other[index] : [])
                let isShared = parts.0.withUnsafeBufferPointer { own in
                    parts.1.withUnsafeBufferPointer { own.baseAddress == $0.baseAddress }
                }
                if !isShared { body(index, parts.0, parts.1) }
            }
        }
        forEachUnshared(root, other.root) { branch, own, other in
            forEachUnshared(own, other) { twig, own, other in
                forEachUnshared(own, other) { leaf, own, other in
                    let start = (branch << 8 + twig << 4 + leaf) << leafBits
                    for offset in 0..<max(own.count, other.count) {
                        body(
                            start + offset, offset < own.count ? .some(own[offset]) : .none,
                            offset < other.count ? .some(other[offset]) : .none)
                    }
                }
            }
        }
    }
}

extension ChunkedArray: Sendable where Element: Sendable {}
