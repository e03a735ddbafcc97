import Sluice

/// A type's name with the types that it is nested in, but no module. This is slow: keep the result.
func qualifiedName(of type: Any.Type) -> String {
    MessageName(type: type).typeName
}
