/// The name of a message or an error without its payload, such as `Search.Event.didType`.
///
/// It holds nothing that a user typed, so it is safe in any log.
public struct MessageName: Hashable, Sendable, CustomStringConvertible {
    /// The type, with the types that it is nested in and without its module.
    public let typeName: String
    /// The case, for a value of an enum, or the field, for an ``Edit``.
    public let caseName: String?

    /// Names a value. This uses reflection, so keep it off hot paths.
    public init(of value: Any) {
        func name(of value: some Any) -> String? { Reflection.caseName(of: value) }
        typeName = Self.name(of: type(of: value))
        caseName = _openExistential(value, do: name) ?? (value as? any FieldEdit)?.fieldName
    }

    /// Names a type.
    public init(type: Any.Type) {
        typeName = Self.name(of: type)
        caseName = nil
    }

    /// The type and the case, joined by a dot.
    public var description: String { caseName.map { "\(typeName).\($0)" } ?? typeName }

    /// Spelling a name out takes microseconds, and a program has only so many types.
    private static let names = Locked<[ObjectIdentifier: String]>([:])

    private static func name(of type: Any.Type) -> String {
        if let name = names.withLock({ $0[ObjectIdentifier(type)] }) { return name }
        let name = spell(type)
        names.withLock { $0[ObjectIdentifier(type)] = name }
        return name
    }

    /// `String(describing:)` calls every feature's action `Action`, and `String(reflecting:)` adds modules.
    private static func spell(_ type: Any.Type) -> String {
        let name = String(reflecting: type)
        return patterns.withLock { name.replacing($0.context, with: "").replacing($0.module) { $0.1 } }
    }

    /// What a name loses. The context of a private type holds an address, which changes from run to run. A module is
    /// the first word of each type in the name.
    private static let patterns = Locked(
        (context: /\((?:unknown context at|extension in) [^)]*\).?/, module: /(^|[<(), ])[^.<>(), ]*\./))
}
