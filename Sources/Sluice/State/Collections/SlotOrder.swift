/// The slots of a list's rows, in the list's order. It turns a position into a slot and back in logarithmic time.
///
/// It is a B-tree whose nodes are known by number, so that each can name its parent, and copies share the nodes that
/// they have not changed. Nodes are never merged: an empty one is removed, and the list rebuilds itself when most of its
/// rows have gone.
struct SlotOrder: Sendable {
    /// The leaves come first. The last level has only the root, whose number is zero.
    private var levels: [Level] = []
    private(set) var count = 0
    /// How many slots have reached the tree. Only a straight order has others.
    private var countInTree = 0
    /// Below this position each slot equals its position, which is true throughout a list that was only appended to.
    private(set) var straightCount = 0
    /// Nil while every slot equals its position.
    private(set) var flat: FlatSlots?

    func slot(at position: Int) -> Int {
        precondition(position < count, "Index out of range")
        flat?.countSearch {
            levels.reversed().reduce([0]) { nodes, level in level.numbers(inside: nodes) }
        }
        var place = (number: 0, position: position)
        for level in levels.reversed() {
            place = level.child(holding: place.position, in: place.number).place
        }
        return place.number
    }

    func position(of slot: Int) -> Int {
        if slot < straightCount { return slot }
        var number = slot
        var position = 0
        for level in levels {
            let parent = Int(level.parents[number])
            for child in level.nodes[parent] {
                if child.number == number { break }
                position += Int(child.slotCount)
            }
            number = parent
        }
        return position
    }

    mutating func insert(_ slot: Int, at position: Int) {
        precondition(position >= 0 && position <= count, "Index out of range")
        if straightCount == count, slot == count, position == count {
            count += 1
            straightCount = count
            if count.isMultiple(of: Level.childLimit / 2) { addStraightSlotsToTree() }
            return
        }
        addStraightSlotsToTree()
        insertIntoTree(slot..<slot + 1, at: position)
        didChange(at: position)
    }

    mutating func remove(at position: Int) {
        addStraightSlotsToTree()
        remove(at: position, in: 0, height: levels.count - 1)
        countInTree -= 1
        didChange(at: position)
    }

    private mutating func didChange(at position: Int) {
        count = countInTree
        straightCount = min(straightCount, position)
        flat = straightCount < count ? FlatSlots(count: count) : nil
    }

    /// Slots that are appended to a straight order reach the tree half a leaf at a time, which halves the cost of building.
    private mutating func addStraightSlotsToTree() {
        if countInTree < count { insertIntoTree(countInTree..<count, at: countInTree) }
    }

    private mutating func insertIntoTree(_ slots: Range<Int>, at position: Int) {
        if levels.isEmpty { levels = [Level(root: [])] }
        countInTree += slots.count
        guard let sibling = insert(slots, at: position, in: 0, height: levels.count - 1) else { return }
        let oldRoot = Child(number: 0, slotCount: Int32(countInTree) - sibling.slotCount)
        levels.append(Level(root: [oldRoot, sibling]))
    }

    /// Returns the later half of the node, if it had to split.
    private mutating func insert(_ slots: Range<Int>, at position: Int, in node: Int, height: Int) -> Child? {
        guard height > 0 else {
            return levels[0].insert(
                slots.map { Child(number: Int32($0), slotCount: 1) }, at: position, in: node)
        }
        let (index, place) = levels[height].child(holding: position, in: node)
        let sibling = insert(slots, at: place.position, in: place.number, height: height - 1)
        levels[height].nodes[node][index].slotCount += Int32(slots.count) - (sibling?.slotCount ?? 0)
        return sibling.flatMap { levels[height].insert([$0], at: index + 1, in: node) }
    }

    private mutating func remove(at position: Int, in node: Int, height: Int) {
        let (index, place) = levels[height].child(holding: position, in: node)
        if height > 0 {
            remove(at: place.position, in: place.number, height: height - 1)
            levels[height].nodes[node][index].slotCount -= 1
            // The nodes of the very last slot stay, so that the next one has a leaf to go into.
            guard levels[height].nodes[node][index].slotCount == 0, count > 1 else { return }
            levels[height - 1].freeNodes.append(place.number)
        }
        levels[height].nodes[node].remove(at: index)
    }
}

/// A node of the level below, or in a leaf a slot.
private struct Child {
    let number: Int32
    /// How many slots lie beneath it. It is one for a slot itself.
    var slotCount: Int32
}

/// The nodes at one height of the tree.
private struct Level {
    static var childLimit: Int { 64 }

    /// The children of each node.
    var nodes = ChunkedArray<[Child]>()
    /// The node that holds each child.
    private(set) var parents = ChunkedArray<Int32>(leafBits: 7)
    var freeNodes: [Int] = []

    init(root children: [Child]) { _ = addNode(children) }

    /// Which child holds a position, and the position within it. A position past the end gives the last child.
    func child(holding position: Int, in node: Int) -> (index: Int, place: (number: Int, position: Int)) {
        let children = nodes[node]
        var index = 0
        var position = position
        while index < children.count - 1, position >= children[index].slotCount {
            position -= Int(children[index].slotCount)
            index += 1
        }
        return (index, (Int(children[index].number), position))
    }

    /// The numbers of the children of these nodes, in order.
    func numbers(inside numbers: [Int32]) -> [Int32] { numbers.flatMap { nodes[Int($0)].lazy.map(\.number) } }

    /// Inserts at most half a node of children. Returns the later half of the node, if it had to split.
    mutating func insert(_ children: [Child], at index: Int, in node: Int) -> Child? {
        nodes[node].insert(contentsOf: children, at: index)
        for child in children { parents.put(Int32(node), at: Int(child.number)) }
        guard nodes[node].count > Self.childLimit else { return nil }
        let later = Array(nodes[node].suffix(Self.childLimit / 2))
        nodes[node] = nodes[node].dropLast(later.count)
        return addNode(later)
    }

    private mutating func addNode(_ children: [Child]) -> Child {
        let node = freeNodes.popLast() ?? nodes.count
        nodes.put(children, at: node)
        for child in children { parents.put(Int32(node), at: Int(child.number)) }
        return Child(number: Int32(node), slotCount: children.reduce(0) { $0 + $1.slotCount })
    }
}
