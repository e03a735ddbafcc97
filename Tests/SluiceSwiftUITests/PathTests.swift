import Sluice
import SluiceSwiftUI
import Testing

@MainActor struct PathTests {
    let store = Navigator.store(after: .push(1), .push(2), .push(3))

    private func path() -> EventBinding<[Presented<Navigator.Screen>]> {
        store.pathBinding(of: Navigator.stackScope) { Navigator.Step.pop(from: $0) }
    }

    private var shownIDs: [Int] { path().value.map(\.store.id) }

    @Test func `A push invalidates the stack and leaves the screens beneath as they were`() {
        let before = path().value
        let isInvalid = invalidates(path) { _ in store.trigger(Navigator.Step.push(4)) }
        #expect(isInvalid)
        #expect(shownIDs == [1, 2, 3, 4])
        #expect(path().value.starts(with: before))
    }

    @Test(arguments: 0..<3)
    func `Going back sends one event with the first screen to go`(kept: Int) {
        let binding = path()
        binding.value.removeLast(3 - kept)
        #expect(binding.value.count == kept)
        #expect(store.steps.dropFirst(3) == [.pop(from: kept + 1)])
    }

    @Test func `A binding made before a push can pop that screen`() {
        let binding = path()
        store.trigger(Navigator.Step.push(4))
        binding.value.removeLast()
        #expect(shownIDs == [1, 2, 3])
    }

    @Test func `An edit within a screen reaches only that screen and does not invalidate the stack`() {
        let isInvalid = invalidates(path) { $0.value[1].store.dispatch(Navigator.Write(text: "a")) }
        #expect(!isInvalid)
        #expect(store.stack.map(\.text) == ["", "a", ""])
    }

    @Test func `A popped screen draws its last state`() {
        let top = path().value[2]
        top.store.dispatch(Navigator.Write(text: "last"))
        path().value.removeLast()
        #expect(top.store.text == "last")
    }

    @Test(arguments: [3, 4])
    func `A late pop of a replaced screen does not pop its successor`(successor: Int) {
        let binding = path()
        let shorter = Array(binding.value.dropLast())
        store.trigger([Navigator.Step.pop(from: 3), Navigator.Step.push(successor)])
        binding.value = shorter
        #expect(shownIDs == [1, 2, successor])
    }

    @Test func `Writing the same path sends nothing and invalidates nothing`() {
        let isInvalid = invalidates(path) { $0.value = $0.value }
        #expect(!isInvalid)
        #expect(store.steps.count == 3)
    }

    @Test func `A longer path is refused, since only a reducer pushes`() {
        let isInvalid = invalidates(path) { $0.value += $0.value }
        #expect(isInvalid)
        #expect(store.steps.count == 3)
    }

    @Test func `A pop that the reducer refuses makes the stack read again`() {
        store.trigger(Navigator.Step.lock)
        let isInvalid = invalidates(path) { $0.value.removeLast() }
        #expect(isInvalid)
        #expect(shownIDs == [1, 2, 3])
    }
}
