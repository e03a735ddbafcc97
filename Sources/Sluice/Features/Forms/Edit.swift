/// A new value for one field of a form: what `binding(\.name)` sends.
///
/// It is an event, which ``Feature/editing(_:accepting:fileID:line:)`` turns into the action of the same value. As an action it is like
/// any other. A later reducer can validate it, and a test can send and expect it:
///
/// ```swift
/// Reducer { (form, edit: Edit<SignUp>) in
///     if let email = edit[\.email] { form.isEmailValid = email.contains("@") }
/// }
/// store.trigger(Edit(\SignUp.email, "a@b.c")) { … }
/// ```
///
/// Logs and recordings show it by the field's name, and mask the value of a ``Secret``.
// Unchecked because its values were `Sendable` when they were given, or are parts of one that was.
public struct Edit<State>: EventProtocol, ActionProtocol, @unchecked Sendable {
    /// What was asked for.
    let target: (field: Field<State>, value: Any)
    /// What is set: the same, until a form has found the listed field that covers it.
    var whole: (field: Field<State>, value: Any)
    /// The stored properties from the field that is set to what was edited.
    var inside: [StoredProperty]
    /// Nil until a form has seen it.
    var appearance: FieldAppearance?

    init(_ field: Field<State>, _ value: Any, inside: [StoredProperty] = []) {
        self.inside = inside
        target = (field, value)
        whole = target
    }

    /// Creates the edit that sets a field to a value.
    public init<Value: Sendable>(_ keyPath: WritableKeyPath<State, Value> & Sendable, _ value: Value) {
        self.init(Field(keyPath), value)
    }

    /// The field that it sets.
    public var keyPath: PartialKeyPath<State> { target.field.keyPath }

    /// The new value at `keyPath`, if this is an edit of that field, of a listed field around it, or of one inside it.
    public subscript<Value>(keyPath: KeyPath<State, Value>) -> Value? {
        if keyPath == target.field.keyPath { return .some(target.value as! Value) }
        if keyPath == whole.field.keyPath { return .some(whole.value as! Value) }
        guard let path = whole.field.part.properties(to: StatePart(keyPath)),
            zip(path, inside).allSatisfy({ $0.name == $1.name })
        else { return nil }
        return .some(value(at: path) as! Value)
    }

    private func value(at path: [StoredProperty]) -> Any {
        guard let last = path.last else { return whole.value }
        var value = whole.value
        ValueType.of(whole.field.part.type).withAddress(of: whole.value) {
            value = ValueType.of(last.type).value(at: $0 + path.reduce(0) { $0 + $1.offset })
        }
        return value
    }
}

extension Edit: Equatable, ComparedByElements {
    static var elementTypes: [Any.Type] { [] }

    /// Whether both set the same field to the same value.
    public static func == (lhs: Edit, rhs: Edit) -> Bool { !lhs.differs(from: rhs, level: 0) }

    func differs(from other: Edit, level: Int) -> Bool {
        // One that was decoded, or made by a binding of an ancestor, knows what is inside its field only by name.
        let isSameField =
            whole.field.name == nil || other.whole.field.name == nil
            ? keyPath == other.keyPath : fieldName == other.fieldName
        return !isSameField || ValueComparison.hasChanged(from: editedValue, to: other.editedValue)
    }

    private var editedValue: Any { inside.isEmpty ? target.value : value(at: inside) }
}

extension Edit: FieldEdit, CustomStringConvertible, CustomReflectable {
    var fieldName: String { ([wholeName] + inside.map(\.name)).joined(separator: ".") }

    private var wholeName: String {
        whole.field.name ?? appearance?.name ?? whole.field.place.map { "#\($0.position + 1)" }
            ?? "of type \(MessageName(type: whole.field.part.type))"
    }

    private var isWholeSecret: Bool {
        whole.field.properties?.dropLast().contains(where: \.isSecret) ?? appearance?.isSecret ?? true
    }

    private var shownValue: Any {
        isWholeSecret || inside.dropLast().contains(where: \.isSecret)
            ? Secret(value(at: inside)) : value(at: inside)
    }

    /// The field and its new value.
    public var description: String { "Edit(\(fieldName): \(String(reflecting: shownValue)))" }

    /// A mirror whose one child is the new value, labelled with the field's name.
    public var customMirror: Mirror { Mirror(self, children: [fieldName: shownValue], displayStyle: .struct) }
}

extension Edit: Codable {
    private enum CodingKeys: CodingKey {
        case field, place, inside, value
    }

    /// Encodes the listed field's name and its value, which must be `Encodable`.
    public func encode(to encoder: any Encoder) throws {
        func masked(_ value: some Encodable) -> any Encodable { isWholeSecret ? Secret(value) : value }
        guard let value = whole.value as? any Encodable else {
            let reason = "The field \(wholeName) is not Encodable."
            throw EncodingError.invalidValue(
                self, .init(codingPath: encoder.codingPath, debugDescription: reason))
        }
        var container = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(wholeName, forKey: .field)
        try container.encodeIfPresent(whole.field.place, forKey: .place)
        try container.encodeIfPresent(inside.isEmpty ? nil : inside.map(\.name), forKey: .inside)
        try container.encode(masked(value), forKey: .value)
    }

    /// Decodes an edit of a field that some feature lists. Make that feature first.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: CodingKeys.self)
        func decode<Value: Decodable>(_: Value.Type) throws -> Any {
            do { return try container.decode(Secret<Value>.self, forKey: .value).wrappedValue } catch {
                // If the value is itself a secret, the mask is its own, and only it can find the stand-in.
                guard let value = try? container.decode(Value.self, forKey: .value) as Any else {
                    throw error
                }
                return value
            }
        }
        let name = try container.decode(String.self, forKey: .field)
        guard
            let field = Field<State>.listed(
                named: name, at: try container.decodeIfPresent(ListPlace.self, forKey: .place)),
            let type = field.part.type as? any Decodable.Type
        else {
            let reason =
                "No Feature.editing lists one Decodable field of \(MessageName(type: State.self)) named \(name)."
            throw DecodingError.dataCorruptedError(forKey: .field, in: container, debugDescription: reason)
        }
        self.init(field, try decode(type))
        appearance = FieldAppearance(name: name)
        for name in try container.decodeIfPresent([String].self, forKey: .inside) ?? [] {
            inside += StoredProperty.all(of: inside.last?.type ?? type).filter { $0.name == name }
        }
    }
}
