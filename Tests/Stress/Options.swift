import Foundation

struct Options {
    var seed: UInt64 = 1
    var rounds = ProcessInfo.processInfo.environment["SLUICE_STRESS"] == nil ? 20 : 2_000

    private static let usage = """
        usage: stress [--seed N] [--rounds N]

        Plays 20 rounds, or 2,000 with SLUICE_STRESS=1. The seed fixes what each thread does;
        how the threads interleave is up to the system.
        """

    init(_ arguments: ArraySlice<String>) {
        var arguments = arguments
        while let name = arguments.popFirst() {
            switch (name, arguments.popFirst().flatMap { Int($0) }) {
            case ("--seed", let number?) where number >= 0: seed = UInt64(number)
            case ("--rounds", let number?) where number > 0: rounds = number
            case ("--seed", _): fail("--seed needs a whole number.")
            case ("--rounds", _): fail("--rounds needs a whole number above zero.")
            case ("--help", _):
                print(Self.usage)
                exit(0)
            default: fail("there is no option \(name).\n\(Self.usage)")
            }
        }
    }
}
