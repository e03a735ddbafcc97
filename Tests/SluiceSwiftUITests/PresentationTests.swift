import Sluice
import SluiceSwiftUI
import Testing

@MainActor struct PresentationTests {
    let store = Navigator.store(after: .present(1))

    private func sheet() -> EventBinding<Presented<Navigator.Screen>?> {
        store.presentationBinding(of: Navigator.sheetScope, dismiss: Navigator.Step.dismiss)
    }

    @Test func `The item follows the optional`() {
        let binding = sheet()
        #expect(binding.value?.store.id == 1)
        store.trigger(Navigator.Step.dismiss)
        #expect(binding.value == nil)
    }

    @Test func `Writing nil sends the event and reads back nil at once`() {
        let binding = sheet()
        binding.value = nil
        #expect(binding.value == nil)
        #expect(store.steps == [.present(1), .dismiss])
    }

    @Test func `Writing the item back sends nothing and invalidates nothing`() {
        let isInvalid = invalidates(sheet) { $0.value = $0.value }
        #expect(!isInvalid)
        #expect(store.steps == [.present(1)])
    }

    @Test func `An edit within the sheet keeps its identity and does not invalidate the presenter`() {
        let before = sheet().value
        let isInvalid = invalidates(sheet) { $0.value?.store.dispatch(Navigator.Write(text: "a")) }
        #expect(!isInvalid)
        #expect(sheet().value == before)
        #expect(before?.store.text == "a")
    }

    @Test(arguments: [Navigator.Step.present(2), .dismiss])
    func `The presenter is invalidated when the sheet is replaced or closed`(step: Navigator.Step) {
        let isInvalid = invalidates(sheet) { _ in store.trigger(step) }
        #expect(isInvalid)
    }

    @Test func `The presenter is invalidated when a sheet opens`() {
        store.trigger(Navigator.Step.dismiss)
        let isInvalid = invalidates(sheet) { _ in store.trigger(Navigator.Step.present(2)) }
        #expect(isInvalid)
    }

    @Test func `A sheet reopened with the same id is another item`() throws {
        let first = try #require(sheet().value)
        store.trigger([Navigator.Step.dismiss, Navigator.Step.present(1)])
        let second = try #require(sheet().value)
        #expect(first.id != second.id)
        #expect(Set([first, second, first]).count == 2)
    }

    @Test func `A closing sheet draws its last state`() {
        let item = sheet().value
        item?.store.dispatch(Navigator.Write(text: "last"))
        sheet().value = nil
        #expect(item?.store.text == "last")
    }

    @Test func `A late dismissal of a replaced sheet does not close its successor`() {
        let stale = sheet()
        store.trigger(Navigator.Step.present(2))
        _ = stale.value
        stale.value = nil
        #expect(store.sheet?.id == 2)
    }

    @Test func `Dismissing twice sends one event`() {
        let binding = sheet()
        binding.value = nil
        binding.value = nil
        #expect(store.steps == [.present(1), .dismiss])
    }

    @Test func `A dismissal that the reducer refuses makes the presenter read again`() {
        store.trigger(Navigator.Step.lock)
        let isInvalid = invalidates(sheet) { $0.value = nil }
        #expect(isInvalid)
        #expect(sheet().value?.store.id == 1)
    }
}
