/// Tells a subscriber that the change it hears of is a load. One inside a scope cannot see its parent's action.
enum Loading {
    @TaskLocal private static var mark: Locked<Bool>?

    static var isUnderWay: Bool { mark?.withLock { $0 } ?? false }

    static func during(_ body: () -> Void) {
        let mark = Locked(true)
        $mark.withValue(mark, operation: body)
        // An effect that began meanwhile has inherited the mark.
        mark.withLock { $0 = false }
    }
}
