/// The name of a message or an error without its payload, such as `Search.Event.didType`.
///
/// It holds nothing that a user typed, so it is safe in any log.
public struct MessageName: Hashable, Sendable, CustomStringConvertible {
    /// The type, with the types that it is nested in and without its module.
    public let typeName: String
    /// The case, for a value of an enum.
    public let caseName: String?

    /// Names a value. This uses reflection, so keep it off hot paths.
    public init(of value: Any) {
        typeName = Self.name(of: type(of: value))
        caseName = Self.caseName(of: value)
    }

    /// Names a type.
    public init(type: Any.Type) {
        typeName = Self.name(of: type)
        caseName = nil
    }

    /// The type and the case, joined by a dot.
    public var description: String { caseName.map { "\(typeName).\($0)" } ?? typeName }

    private static func name(of type: Any.Type) -> String {
        let full = String(reflecting: type)
        guard !full.contains(where: { $0 == "<" || $0 == "&" }) else { return String(describing: type) }
        // Private and local types have components such as "(unknown context at $55d0c0de)".
        let names = full.split(separator: ":").last?.split(separator: ".").dropFirst()
        let nested = names?.filter { !$0.hasPrefix("(") }.joined(separator: ".") ?? ""
        return nested.isEmpty ? String(describing: type) : nested
    }

    private static func caseName(of value: Any) -> String? {
        // A custom mirror can hide a payload that the description then prints.
        guard !(value is any CustomReflectable) else { return nil }
        let mirror = Mirror(reflecting: value)
        guard mirror.displayStyle == .enum else { return nil }
        if let payload = mirror.children.first { return payload.label }
        // A custom description replaces the name of the case, and may be any text.
        let text = String(describing: value)
        return text.allSatisfy { $0.isLetter || $0.isNumber || $0 == "_" } ? text : nil
    }
}
