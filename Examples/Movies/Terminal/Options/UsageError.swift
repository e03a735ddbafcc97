/// An option or a command that the program cannot follow, and why.
package struct UsageError: Error, Equatable, CustomStringConvertible {
    package let description: String

    init(_ problem: String, found: String = "") {
        description = found.isEmpty ? problem : "\(problem), not \"\(found.prefix(60))\""
    }
}
