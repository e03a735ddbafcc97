/// The screens of a navigation stack, from the bottom up. ``Feature/stack(_:screens:)`` runs their features.
///
/// Each screen that is pushed gets the next id, counting from zero, so one screen can be on the stack twice, and tests
/// and replays see the same ids in every run.
public struct ScreenStack<Screen> {
    @usableFromInline struct Entry {
        @usableFromInline let id: Int
        @usableFromInline var screen: Screen
        /// Tells it from a screen of another stack that has the same id. It is not compared, encoded or shown.
        @usableFromInline var push = uniqueNumber()
    }

    @usableFromInline var entries: [Entry] = []
    private var nextID = 0

    /// Creates a stack. Putting it in place of another ends that one's screens.
    public init(_ screens: [Screen] = []) { replace(with: screens) }

    /// The id of each screen, from the bottom up.
    @inlinable public var ids: [Int] { entries.map { $0.id } }

    /// Puts a screen on top.
    public mutating func push(_ screen: Screen) {
        entries.append(Entry(id: nextID, screen: screen))
        nextID += 1
    }

    /// Removes the top screen, if there is one.
    public mutating func pop() { _ = entries.popLast() }

    /// Removes the screen with this id and all above it. It does nothing if that screen has already gone.
    public mutating func pop(from id: Int) { pop(from: id, sparing: 0) }

    /// The same, but for a number of screens at the top.
    @usableFromInline mutating func pop(from id: Int, sparing spared: Int) {
        guard let position = position(of: id) else { return }
        entries[position...] = entries[(position + 1)...].suffix(Swift.max(spared, 0))
    }

    /// Removes every screen and pushes these, as a deep link does.
    public mutating func replace(with screens: [Screen]) {
        entries = []
        for screen in screens { push(screen) }
    }

    @inlinable func position(of id: Int) -> Int? { entries.lastIndex { $0.id == id } }
}

extension ScreenStack: RandomAccessCollection {
    /// The position of the bottom screen, which is always zero.
    @inlinable public var startIndex: Int { 0 }

    /// The position after the top screen.
    @inlinable public var endIndex: Int { entries.count }

    /// Reads or edits the screen at a position. An edit keeps its id.
    @inlinable public subscript(position: Int) -> Screen {
        get { entries[position].screen }
        _modify { yield &entries[position].screen }
    }
}

extension ScreenStack.Entry: Sendable where Screen: Sendable {}
extension ScreenStack.Entry: Equatable where Screen: Equatable {
    @usableFromInline static func == (lhs: Self, rhs: Self) -> Bool {
        lhs.id == rhs.id && lhs.screen == rhs.screen
    }
}
extension ScreenStack.Entry: Hashable where Screen: Hashable {
    @usableFromInline func hash(into hasher: inout Hasher) { hasher.combine(screen) }
}
extension ScreenStack.Entry: CustomReflectable {
    private enum CodingKeys: CodingKey { case id, screen }

    @usableFromInline var customMirror: Mirror {
        Mirror(self, children: ["id": id, "screen": screen], displayStyle: .struct)
    }
}
extension ScreenStack.Entry: Encodable where Screen: Encodable {}
extension ScreenStack.Entry: Decodable where Screen: Decodable {}

extension ScreenStack: Sendable where Screen: Sendable {}
extension ScreenStack: Equatable where Screen: Equatable {}
extension ScreenStack: Hashable where Screen: Hashable {}
extension ScreenStack: Encodable where Screen: Encodable {}

extension ScreenStack {
    private enum CodingKeys: String, CodingKey {
        case entries = "screens"
        case nextID
    }
}

extension ScreenStack: Decodable where Screen: Decodable {
    /// Decodes a stack, and refuses one whose ids would repeat.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: CodingKeys.self)
        entries = try container.decode([Entry].self, forKey: .entries)
        nextID = try container.decode(Int.self, forKey: .nextID)
        let numbers = [-1] + ids + [nextID, Int.max / 2]
        guard zip(numbers, numbers.dropFirst()).allSatisfy({ $0 < $1 }) else {
            throw DecodingError.dataCorruptedError(
                forKey: .nextID, in: container,
                debugDescription: "The ids of a stack's screens must count upwards from zero to nextID.")
        }
    }
}

extension ScreenStack.Entry: ComparedByElements {
    static var elementTypes: [Any.Type] { [Screen.self] }

    func differs(from other: Self, level: Int) -> Bool {
        id != other.id || ValueType.of(Screen.self).differ(values: screen, other.screen, level: level)
    }
}
