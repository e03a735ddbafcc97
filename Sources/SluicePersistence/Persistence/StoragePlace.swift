/// Where a value is kept, as its errors tell of it.
package struct StoragePlace: Sendable {
    package let location: String
    /// The part's name, if each row has its own location. That holds the row's id, which no report may show.
    let rowPart: String?

    package init(location: String, rowPart: String? = nil) {
        self.location = location
        self.rowPart = rowPart
    }

    package func error(_ kind: PersistenceError.Kind, _ reason: String) -> PersistenceError {
        let reason = rowPart == nil ? reason : reason.replacing(location, with: "its location")
        var error = PersistenceError(kind, at: location, reason: reason)
        error.rowPart = rowPart
        return error
    }
}
