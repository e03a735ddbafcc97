/// A type's name with the types that it is nested in, but no module: `Search.Action`, `Loaded<Array<Movie>>`.
///
/// `String(describing:)` calls every feature's action `Action`. `String(reflecting:)` holds an address for a
/// private type, which changes from run to run. This is slow: keep the result.
package func qualifiedName(of type: Any.Type) -> String {
    var name = ""
    var word = ""
    var isAtModule = true
    for character in withoutContexts(String(reflecting: type)) {
        if character == "." {
            if !isAtModule { name += word + "." }
            (word, isAtModule) = ("", false)
        } else if "<>(), ".contains(character) {
            name += word + String(character)
            (word, isAtModule) = ("", character != ">")
        } else {
            word.append(character)
        }
    }
    return name + word
}

private func withoutContexts(_ name: String) -> String {
    var name = name
    for opening in ["(unknown context at ", "(extension in "] {
        while let start = name.firstRange(of: opening),
            let end = name[start.upperBound...].firstIndex(of: ")")
        {
            name.removeSubrange(
                start.lowerBound..<(name.index(end, offsetBy: 2, limitedBy: name.endIndex) ?? name.endIndex))
        }
    }
    return name
}
