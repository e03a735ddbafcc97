import Sluice
import SluicePlugins

extension Lens {
    /// Checks the three laws of a lens on every combination of the samples, and fails once for each that is broken.
    ///
    /// `get` returns what `set` stored; setting what `get` returned changes nothing; and of two sets only the last
    /// counts. Lifting by a lens that breaks one loses or invents changes.
    public func expectLawful(
        wholes: [Whole], parts: [Part], fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        let line = SourceLine(fileID, filePath, line)
        guard !wholes.isEmpty, parts.count > 1 else {
            let text = "The laws of a lens need samples. Give at least one whole and two different parts."
            return Reporter().fail(text, at: line)
        }
        var brokenLaws: Set<String> = []
        func check<Value>(
            _ law: String, _ whole: Whole, setting parts: Part..., expected: Value, actual: Value
        ) {
            guard ValueDiff.differs(expected, actual), brokenLaws.insert(law).inserted else { return }
            let samples = ["whole: \(Text.value(whole))"] + parts.map { "set: \(Text.value($0))" }
            let text = Text.lines(
                Text.section("The lens breaks the law that \(law):", samples),
                Text.section("Difference (expected → actual):", Text.diff(from: expected, to: actual)),
                ["Make set store the part as it is given and touch nothing else."])
            Reporter().fail(text, at: line)
        }
        for whole in wholes {
            check(
                "setting what get returned changes nothing", whole, setting: get(whole), expected: whole,
                actual: set(whole, get(whole)))
            for part in parts {
                let changed = set(whole, part)
                check(
                    "get returns what set stored", whole, setting: part, expected: part, actual: get(changed))
                for last in parts {
                    check(
                        "of two sets only the last counts", whole, setting: part, last,
                        expected: set(whole, last),
                        actual: set(changed, last))
                }
            }
        }
    }
}
