import Sluice
import Testing

struct MessageNameTests {
    enum Event {
        case didTap
        case didType(text: String)
    }
    private struct Hidden { let password = "hunter2" }
    struct Loaded<Value> { let value: Value }

    enum Described: CustomStringConvertible {
        case signIn(String)
        case signOut

        var description: String { if case .signIn(let password) = self { password } else { "Sign out…" } }
    }

    enum Mirrored: CustomReflectable {
        case signIn(String)

        var customMirror: Mirror { Mirror(self, children: [], displayStyle: .enum) }
    }

    @Test func `A name is the nested type and the case`() {
        let name = MessageName(of: Event.didType(text: "hunter2"))
        #expect(name.typeName == "MessageNameTests.Event")
        #expect(name.caseName == "didType")
        #expect(MessageName(of: Event.didTap).description == "MessageNameTests.Event.didTap")
        #expect(MessageName(type: Event.self).description == "MessageNameTests.Event")
    }

    @Test func `Private and generic types have readable names`() {
        #expect(MessageName(of: Hidden()).description == "MessageNameTests.Hidden")
        #expect(MessageName(of: Loaded(value: 1)).description.hasSuffix("Loaded<Int>"))
    }

    @Test func `A name never shows a payload`() {
        let values: [Any] = [
            Described.signIn("hunter2"), Mirrored.signIn("hunter2"), Loaded(value: "hunter2"), "hunter2",
            Result<String, Mishap>.success("hunter2"),
        ]
        for value in values { #expect(!MessageName(of: value).description.contains("hunter2")) }
    }
}
