import Sluice

/// The message that a test says comes next.
struct Expectation {
    enum Kind {
        /// An action that reached the reducers, broadcast or not.
        case action
        case broadcast
        case upwardAction
        case upwardEvent
    }

    let kind: Kind
    /// The message itself, or only its type.
    let message: Any
    let sender: InstanceAddress

    var text: String {
        let noun = kind == .upwardEvent ? "an event" : "an action"
        let typeName = (message as? Any.Type).map { "\(noun) of the type \(MessageName(type: $0))" }
        return Text.message(typeName ?? Text.value(message), from: sender, isBroadcast: kind == .broadcast)
    }

    func isMessage(_ other: any Sendable) -> Bool {
        func isInstance<Message>(of _: Message.Type) -> Bool { other is Message }
        guard let type = message as? Any.Type else { return areSame(message, other) }
        return _openExistential(type, do: isInstance)
    }

    /// A step with no id stands for whichever instance an optional scope has.
    func isSender(_ address: InstanceAddress) -> Bool {
        sender.steps.elementsEqual(address.steps) { $0.id == nil ? $0.scope == $1.scope : $0 == $1 }
    }
}
