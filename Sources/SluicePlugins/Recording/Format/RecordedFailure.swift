import Foundation
import Sluice

/// The value of a `SideEffectError` in a recording. In a replay it stands in for an error that is not `Codable`.
struct RecordedFailure: Error, CustomStringConvertible, LocalizedError {
    let json: JSON

    var description: String { json["description"]?.string ?? "an error that was not recorded" }
    var errorDescription: String? { json["localizedDescription"]?.string ?? description }
}

extension RecordedFailure {
    init(_ failure: SideEffectError, state: JSON) {
        func typed(_ value: Any?) -> JSON? {
            guard let value = value as? any Encodable, let json = try? StableEncoder().encode(value) else {
                return nil
            }
            return ["type": .string(recordedName(of: type(of: value))), "value": json]
        }
        // An error's own wording may quote a secret, so it is kept only where the state now shows it anyway.
        let written = state.text
        func ifWritten(_ text: String) -> JSON? {
            written.contains(JSON.string(text).text.dropFirst().dropLast()) ? .string(text) : nil
        }
        json = JSON(omittingNil: [
            "error": typed(failure.error),
            "event": typed(failure.originalEvent),
            "description": ifWritten("\(failure.error)"),
            "localizedDescription": ifWritten(failure.error.localizedDescription),
        ])
    }
}
