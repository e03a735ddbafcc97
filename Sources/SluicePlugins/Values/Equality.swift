import Sluice

/// A test that needs no mirror. `true` means equal; `false` means that a closer look is needed.
func quickEquality<Value>(of _: Value.Type) -> (Value, Value) -> Bool {
    guard let isEqual = (Value.self as? any Equatable.Type)?.equality as? (Value, Value) -> Bool else {
        return { !ValueComparison.hasChanged(from: $0, to: $1) }
    }
    return { ValueComparison.isUntouched($0, $1) || isEqual($0, $1) }
}

/// What `==` says, or `nil` if the values are not `Equatable`.
func equality(of old: Any, _ new: Any) -> Bool? {
    (old as? any Equatable)?.equals(new)
}

func isUntouched(boxed old: Any, _ new: Any) -> Bool {
    func open<Value>(_ old: Value) -> Bool {
        (new as? Value).map { ValueComparison.isUntouched(old, $0) } ?? false
    }
    return _openExistential(flattened(old), do: open)
}

/// The value with no existential around it. Generic code can put an `any P` inside an `Any`, and opening that `Any`
/// would give the bytes of the inner box, some of which are left to chance.
func flattened(_ value: Any) -> Any {
    func open<Value>(_: Value.Type) -> Any { (value as? Value).map { $0 as Any } ?? value }
    return _openExistential(type(of: value), do: open)
}

/// The value as an object, if it is one. A plain cast would put any other value in a new box.
func asObject(_ value: Any) -> AnyObject? {
    type(of: value) is AnyClass ? value as AnyObject : nil
}

func isNaN(_ value: Any) -> Bool { (value as? any FloatingPoint)?.isNaN == true }

/// Whether any part of a value is unequal to itself. An object's `==` may compare identities, so it is always believed.
func containsNaN(_ value: Any) -> Bool {
    var pending = [value]
    var objects: [ObjectIdentifier: AnyObject] = [:]
    if asObject(value) != nil { return false }
    while let value = pending.popLast() {
        if let object = asObject(value), objects.updateValue(object, forKey: ObjectIdentifier(object)) != nil
        {
            continue
        }
        if equality(of: value, value) == false { return true }
        pending += Shape(of: value).parts
    }
    return false
}

extension Equatable {
    fileprivate static var equality: Any { { (a: Self, b: Self) in a == b } }

    fileprivate func equals(_ other: Any) -> Bool {
        (other as? Self).map { self == $0 } ?? false
    }
}
