import Foundation

extension URL {
    /// Reads a collector's address. An error names `source` and not the text, which may hold a password.
    init(collector text: String, from source: String) throws(OTLPError) {
        guard
            let url = URL(string: text.trimmingCharacters(in: .whitespacesAndNewlines)),
            ["http", "https"].contains(url.scheme?.lowercased()),
            url.host?.isEmpty == false,
            (1...65535).contains(url.port ?? 1)
        else { throw OTLPError("\(source) is not an http or https URL, such as http://localhost:4318.") }
        self = url
    }

    /// The URL without the parts that may hold credentials.
    var withoutCredentials: String {
        var parts = URLComponents(url: self, resolvingAgainstBaseURL: true)
        parts?.user = nil
        parts?.password = nil
        parts?.query = nil
        parts?.fragment = nil
        return parts?.string ?? "the collector"
    }
}
