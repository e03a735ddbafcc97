import Sluice

/// Which stored properties of a state no reducer owns, and which several own.
///
/// A reducer owns what it was last lifted by: a key path or a scope.
///
/// ```swift
/// OwnershipAudit(app().reducer, state: App()).expect(unowned: ["version"])
/// ```
public struct OwnershipAudit {
    /// The paths of the properties that no reducer was lifted to, such as `settings.theme`, in order of declaration.
    public private(set) var unowned: [String] = []
    /// The paths of the properties that more than one reducer may write, in order of declaration.
    public private(set) var shared: [String] = []
    /// How many reducers own nothing that has a name: those over the whole state, or behind a lens or an observed,
    /// computed or wrapped property. They may write anywhere.
    public let unplaced: Int

    /// Audits a combined reducer. `state` is any value of the state: it is read only for the names of its properties.
    public init<State>(_ reducer: Reducer<State>, state: State) {
        let paths = reducer.owners.compactMap { $0.flatMap { Self.path(of: $0, in: State.self) } }
        unplaced = reducer.owners.count - paths.count
        visit(state, at: [], owners: paths)
    }

    /// Checks that the audit found these and no others. With no arguments, every property has exactly one owner.
    public func expect(
        unowned: [String] = [], shared: [String] = [], unplaced: Int = 0, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        let differences =
            Self.compare("unowned (no reducer was lifted to it):", unowned, self.unowned)
            + Self.compare("shared (several reducers may write it):", shared, self.shared)
            + Self.compare(
                "unplaced (reducers that may write anywhere):", ["\(unplaced)"], ["\(self.unplaced)"])
        if differences.isEmpty { return }
        let text = Text.lines(
            Text.section("The state's owners are not as expected (- expected, + actual):", differences),
            ["Lift one reducer to each property, or list the exceptions in this call."])
        Reporter().fail(text, at: SourceLine(fileID, filePath, line))
    }

    private mutating func visit(_ value: Any, at path: [String], owners: [[String]]) {
        for case (let name?, let value) in Mirror(reflecting: value).children {
            // A property wrapper stores `name` as `_name`.
            let path = path + [String(name.trimmingPrefix("_"))]
            let above = owners.count { path.starts(with: $0) }
            let hasOwnerBeneath = owners.contains { $0.count > path.count && $0.starts(with: path) }
            if above > 1 {
                shared.append(path.joined(separator: "."))
            } else if hasOwnerBeneath {
                visit(value, at: path, owners: owners)
            } else if above == 0 {
                unowned.append(path.joined(separator: "."))
            }
        }
    }

    /// The names along a key path, if each is that of a stored property with no observer.
    private static func path<State>(of keyPath: AnyKeyPath, in _: State.Type) -> [String]? {
        func path<Value>(to _: Value.Type) -> [StoredProperty]? {
            (keyPath as? KeyPath<State, Value>).flatMap { StoredProperty.path(of: $0) }
        }
        guard let properties = _openExistential(type(of: keyPath).valueType, do: path), !properties.isEmpty
        else { return nil }
        return properties.map { String($0.name.trimmingPrefix("_")) }
    }

    private static func compare(_ heading: String, _ expected: [String], _ actual: [String]) -> [String] {
        let lines = Text.comparison(expected: expected.sorted(), actual: actual.sorted(), by: ==) { $0 }
        return Text.section(heading, lines)
    }
}
