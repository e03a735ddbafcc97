import Foundation

/// The values of the standard library and Foundation that are printed and compared whole.
enum Atom {
    static func includes(_ type: Any.Type) -> Bool {
        identifiers.contains(ObjectIdentifier(type)) || isClassCluster(type)
    }

    /// The text of a value that is printed in quotes.
    static func quotedText(of value: Any) -> Substring? {
        switch value {
        case let text as String: text[...]
        case let text as Substring: text
        case is Character, is Unicode.Scalar, is StaticString: "\(value)"[...]
        default: nil
        }
    }

    static func text(of value: Any) -> String {
        switch value {
        case let date as Date where abs(date.timeIntervalSince1970) < 1e12:
            date.formatted(Date.ISO8601FormatStyle(includingFractionalSeconds: true))
        case let date as Date: "Date(timeIntervalSince1970: \(date.timeIntervalSince1970))"
        case let data as Data: text(of: data)
        default: String(describing: value)
        }
    }

    private static func text(of data: Data) -> String {
        let start = data.prefix(16).map { String(format: "%02x", $0) }.joined()
        return data.isEmpty ? "Data()" : "Data(\(data.count) bytes: \(start)\(data.count > 16 ? "…" : ""))"
    }

    private static func isClassCluster(_ type: Any.Type) -> Bool {
        type is AnyClass && (type is AnyKeyPath.Type || type is NSNumber.Type || type is NSString.Type)
    }

    private static let identifiers = Set(types.map(ObjectIdentifier.init))

    private static let types: [Any.Type] = [
        Bool.self, Float.self, Double.self, CGFloat.self, Decimal.self,
        Int.self, Int8.self, Int16.self, Int32.self, Int64.self, Int128.self,
        UInt.self, UInt8.self, UInt16.self, UInt32.self, UInt64.self, UInt128.self,
        String.self, Substring.self, Character.self, Unicode.Scalar.self, StaticString.self,
        Duration.self, ObjectIdentifier.self, Date.self, DateComponents.self, URL.self, UUID.self, Data.self,
        Calendar.self, Locale.self, TimeZone.self, IndexPath.self, IndexSet.self,
    ]
}
