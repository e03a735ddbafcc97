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
        let failures =
            wholes.isEmpty || parts.count < 2
            ? ["The laws of a lens need samples. Give at least one whole and two different parts."]
            : [breakOfGetAfterSet(wholes, parts), breakOfSetAfterGet(wholes), breakOfSetTwice(wholes, parts)]
        for case let text? in failures { Reporter().fail(text, at: SourceLine(fileID, filePath, line)) }
    }

    private func breakOfGetAfterSet(_ wholes: [Whole], _ parts: [Part]) -> String? {
        for whole in wholes {
            for part in parts where ValueDiff.differs(part, get(set(whole, part))) {
                return text(
                    "get returns what set stored", whole, parts: [part], expected: part,
                    actual: get(set(whole, part)))
            }
        }
        return nil
    }

    private func breakOfSetAfterGet(_ wholes: [Whole]) -> String? {
        wholes.first { ValueDiff.differs($0, set($0, get($0))) }.map {
            text(
                "setting what get returned changes nothing", $0, parts: [get($0)], expected: $0,
                actual: set($0, get($0)))
        }
    }

    private func breakOfSetTwice(_ wholes: [Whole], _ parts: [Part]) -> String? {
        for whole in wholes {
            for (first, last) in parts.flatMap({ first in parts.map { (first, $0) } }) {
                let (once, twice) = (set(whole, last), set(set(whole, first), last))
                guard ValueDiff.differs(once, twice) else { continue }
                return text(
                    "of two sets only the last counts", whole, parts: [first, last], expected: once,
                    actual: twice)
            }
        }
        return nil
    }

    private func text<Value>(_ law: String, _ whole: Whole, parts: [Part], expected: Value, actual: Value)
        -> String
    {
        Text.lines(
            Text.section(
                "The lens breaks the law that \(law):",
                ["whole: \(Text.value(whole))"] + parts.map { "set: \(Text.value($0))" }),
            Text.section("Difference (expected → actual):", Text.diff(from: expected, to: actual)),
            ["Make set store the part as it is given and touch nothing else."])
    }
}
