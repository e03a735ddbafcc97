import Sluice

/// Which messages a logger was asked to write.
struct LogSelection {
    let level: LogEntry.Level
    let ignoredTypes: [Any.Type]
    let filter: ((MessageRecord) -> Bool)?

    /// Whether ordinary messages of this type are written, if the filter agrees.
    func wants(_ type: Any.Type) -> Bool { level <= .info && !ignores(type) }

    func ignores(_ type: Any.Type) -> Bool { ignoredTypes.contains { $0 == type } }

    func allows(_ message: MessageRecord) -> Bool {
        (ignoredTypes.isEmpty || !ignores(type(of: message.message))) && filter?(message) ?? true
    }
}
