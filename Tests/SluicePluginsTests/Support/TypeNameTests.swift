import SluicePlugins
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
        #expect(qualifiedName(of: Int.self) == "Int")
        #expect(qualifiedName(of: Search.Action.self) == "Search.Action")
        #expect(qualifiedName(of: Local.self) == "TypeNameTests.Local")
        #expect(qualifiedName(of: Int.Nested.self) == "Int.Nested")
    }

    @Test func `generic arguments are named the same way`() {
        let type = Loaded<[String: Search.Action]>.Action.self
        #expect(qualifiedName(of: type) == "Loaded<Dictionary<String, Search.Action>>.Action")
    }
}
