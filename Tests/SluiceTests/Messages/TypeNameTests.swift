import Sluice
import Testing

private enum Search {
    enum Action {}
}

private struct Loaded<Value> {
    enum Action {}
}

extension Int {
    fileprivate struct Nested {}
}

struct TypeNameTests {
    @Test func `a name keeps its enclosing types and loses modules and addresses`() {
        struct Local {}
        #expect(MessageName(type: Int.self).typeName == "Int")
        #expect(MessageName(type: Search.Action.self).typeName == "Search.Action")
        #expect(MessageName(type: Local.self).typeName == "TypeNameTests.Local")
        #expect(MessageName(type: Int.Nested.self).typeName == "Int.Nested")
    }

    @Test func `generic arguments are named the same way`() {
        let type = Loaded<[String: Search.Action]>.Action.self
        #expect(MessageName(type: type).typeName == "Loaded<Dictionary<String, Search.Action>>.Action")
    }
}
