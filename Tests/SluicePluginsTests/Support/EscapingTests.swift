import SluicePlugins
import Testing

struct EscapingTests {
    @Test func `Controls, separators and bidi overrides are spelled out`() {
        let text = "a\r\n\t\u{0}\u{1B}[2J\u{7F}\u{85}\u{9B}\u{2028}\u{2029}\u{202E}\u{2066}"
        let expected = #"a\r\n\t\u{0}\u{1B}[2J\u{7F}\u{85}\u{9B}\u{2028}\u{2029}\u{202E}\u{2066}"#
        #expect(text.escapingControls == expected)
    }

    @Test func `Ordinary text in any script is left alone`() {
        let text = "Amélie 千と千尋 שלום 👩‍👩‍👧"
        #expect(text.escapingControls == text)
    }
}
