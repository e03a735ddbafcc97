import Sluice

/// One level of a value, as the printer and the differ both see it.
///
/// Nothing here asks a user's type for its `description`, which could be of any size or spell out a secret.
enum Shape {
    case atom
    case secret(Any)
    case optional(Any?)
    case enumCase(String, [Field])
    /// A struct, an object or a tuple.
    case record([Field])
    case list(any Collection)
    case keyed(any KeyedCollection)

    /// A stored property, or a member of a tuple or of a case's payload.
    struct Field {
        var label: String?
        var value: Any
    }

    init(of value: Any) {
        let type = type(of: value)
        // Casting the value instead of its type would look through an optional.
        if Atom.includes(type) {
            self = .atom
        } else if type is any SecretValue.Type, let secret = value as? any SecretValue {
            self = .secret(secret.revealed)
        } else if type is any KeyedCollection.Type, let keyed = value as? any KeyedCollection {
            self = .keyed(keyed)
        } else {
            self.init(of: value, mirror: Mirror(reflecting: value))
        }
    }

    private init(of value: Any, mirror: Mirror) {
        switch mirror.displayStyle {
        case .optional:
            self = .optional(mirror.children.first?.value)
        case .enum:
            let payload = mirror.children.first
            let name = payload?.label ?? MessageName(of: value).caseName ?? "?"
            self = .enumCase(name, payload.map(Self.members) ?? [])
        case .collection, .set, .dictionary:
            self = .list(value as? any Collection ?? mirror.children.map(\.value))
        default:
            // Reading an actor's properties from outside is a data race.
            self = .record(value is any Actor ? [] : Self.fields(of: mirror))
        }
    }

    private static func members(of payload: Mirror.Child) -> [Field] {
        let mirror = Mirror(reflecting: payload.value)
        return mirror.displayStyle == .tuple ? fields(of: mirror) : [Field(value: payload.value)]
    }

    private static func fields(of mirror: Mirror) -> [Field] {
        let inherited = mirror.superclassMirror.map(fields) ?? []
        return inherited + mirror.children.compactMap(Field.init)
    }
}

extension Shape.Field {
    /// The property as its author wrote it, or `nil` for the bookkeeping of `lazy` and `@Observable`.
    fileprivate init?(_ child: Mirror.Child) {
        let label = child.label ?? "."
        if label.hasPrefix("$") || label.hasPrefix("_$") { return nil }
        let name = label.hasPrefix("_") ? String(label.dropFirst()) : label
        self.init(label: label.hasPrefix(".") ? nil : name, value: child.value)
    }
}

private protocol SecretValue {
    var revealed: Any { get }
}

extension Secret: SecretValue {
    fileprivate var revealed: Any { wrappedValue }
}
