extension IdentifiedList: ExpressibleByArrayLiteral {
    /// Creates a list of the elements of an array literal.
    @inlinable public init(arrayLiteral elements: Element...) { self.init(elements) }
}

extension IdentifiedList: Equatable where Element: Equatable {
    /// Returns whether two lists have equal elements in the same order.
    ///
    /// Comparing a list with a copy whose rows were only edited visits only the rows near the edits.
    @inlinable public static func == (lhs: Self, rhs: Self) -> Bool {
        guard lhs.count == rhs.count else { return false }
        if lhs.slots.isIdentical(to: rhs.slots) { return lhs.rows.root == rhs.rows.root }
        // After a move, these positions show the difference without a pass over the rows before them.
        for case let position? in [lhs.slots.lastPlacedPosition, rhs.slots.lastPlacedPosition] {
            if lhs[position] != rhs[position] { return false }
        }
        return lhs.elementsEqual(rhs)
    }
}

extension IdentifiedList: Hashable where Element: Hashable {
    /// Hashes the elements in order.
    public func hash(into hasher: inout Hasher) {
        hasher.combine(count)
        for element in self { hasher.combine(element) }
    }
}

extension IdentifiedList: Encodable where Element: Encodable {
    /// Encodes the list as a plain array.
    public func encode(to encoder: any Encoder) throws { try Array(self).encode(to: encoder) }
}

extension IdentifiedList: Decodable where Element: Decodable {
    /// Decodes a plain array, keeping every element even if ids repeat.
    public init(from decoder: any Decoder) throws { self.init(try [Element](from: decoder)) }
}

extension IdentifiedList: CustomStringConvertible, CustomReflectable {
    /// The elements, written as an array writes them.
    public var description: String { Array(self).description }

    /// A mirror that shows the elements and nothing of how they are stored.
    public var customMirror: Mirror { Mirror(self, unlabeledChildren: self, displayStyle: .collection) }
}
