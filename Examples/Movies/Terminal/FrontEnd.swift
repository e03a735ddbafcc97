/// A way for the user to work the store.
@MainActor
protocol FrontEnd: Sendable {
    /// Runs until the user quits or the input ends. Returns false if it could not start.
    func run() async -> Bool

    /// Tells the user of a failure.
    func tell(_ notice: String)

    /// Answers a signal that does not end the program.
    func receive(signal: Int32)

    /// Leaves the terminal as it was found.
    func close()
}

extension FrontEnd {
    func tell(_ notice: String) { Console.report(notice) }
    func receive(signal: Int32) {}
    func close() {}
}
