import Observation

/// One thing that a view can depend on.
final class Signal: Observable {
    private let registrar = ObservationRegistrar()
    private(set) var timesFired = 0
    /// Whether a view has read it since it last fired.
    @exclusivity(unchecked) private(set) var isArmed = false

    /// Makes the view that is being drawn, if any, depend on it.
    func track() {
        isArmed = true
        registrar.access(self, keyPath: \.timesFired)
    }

    func fire() {
        isArmed = false
        timesFired &+= 1
        registrar.withMutation(of: self, keyPath: \.timesFired) {}
    }
}

/// The signals of one instance, made as views read its state.
final class Watchers {
    struct Key: Hashable {
        let path: StatePath
        let isComparing: Bool
    }

    /// Fires when the instance ends.
    private(set) var lifetime: Signal?
    var byKey: [Key: AnyObject] = [:]

    func trackLifetime() {
        if lifetime == nil { lifetime = Signal() }
        lifetime?.track()
    }
}

/// Fires its signal when one value has changed since a view read it.
///
/// It holds the value only from a read until the next change, because a held collection must be copied to be edited.
final class Watcher<Value> {
    let signal = Signal()
    /// It holds this watcher in turn, until it is released.
    var subscriber: Subscriber?
    private var last: Value?
    /// Nil where the value is not to be compared, so that any action that can reach it counts as a change.
    private let areEqual: ((Value, Value) -> Bool)?

    init(isComparing: Bool) {
        func equality<Same: Equatable>(_: Same.Type) -> (Value, Value) -> Bool {
            { $0 as! Same == $1 as! Same }
        }
        areEqual =
            isComparing ? (Value.self as? any Equatable.Type).map { equality($0) } ?? Self.haveSameBytes : nil
    }

    /// While the old value is held, writing to a value type changes its bytes, if only the address of its storage.
    private static func haveSameBytes(_ old: Value, _ new: Value) -> Bool {
        guard !(Value.self is AnyClass) else { return false }
        return withUnsafeBytes(of: old) { old in withUnsafeBytes(of: new) { old.elementsEqual($0) } }
    }

    func didRead(_ value: Value) {
        if !signal.isArmed && areEqual != nil { last = value }
        signal.track()
    }

    /// Whether the value has changed since it was read.
    func check(_ vantage: Vantage<Value>) -> Bool {
        if let areEqual, let last, vantage.withState({ areEqual(last, $0) }) { return false }
        last = nil
        return true
    }
}

extension Vantage {
    /// The state, noted as a dependency of the view that is being drawn.
    func observedState(comparing isComparing: Bool) -> State {
        guard instance.isReachable() else { return state }
        instance.engine.checkRead()
        let state = state
        watcher(comparing: isComparing).didRead(state)
        return state
    }

    func watcher(comparing isComparing: Bool) -> Watcher<State> {
        let watchers = instance.makeWatchers()
        let key = Watchers.Key(path: path, isComparing: isComparing)
        if let watcher = watchers.byKey[key] { return unsafeDowncast(watcher, to: Watcher<State>.self) }
        let watcher = Watcher<State>(isComparing: isComparing)
        watchers.byKey[key] = watcher
        watcher.subscriber = instance.subscribe(to: footprint) { [self, signal = watcher.signal] in
            guard signal.isArmed, watcher.check(self) else { return }
            // There is no end to the subscripts that a view can read, so their watchers must not pile up.
            if !footprint.isExact {
                watchers.byKey[key] = nil
                watcher.subscriber?.unsubscribe()
            }
            signal.fire()
        }
        watcher.subscriber?.isForViews = true
        return watcher
    }

    /// The vantage of an instance, with its coming and going noted as a dependency of the view that is being drawn.
    func observedChild<Child, ID>(in scope: Scope<State, Child, ID>, id: ID?) -> Vantage<Child>? {
        guard let child = child(in: scope, id: id) else {
            liveGroup(for: scope)?.trackIDs()
            return nil
        }
        if child.instance.isReachable() { child.instance.makeWatchers().trackLifetime() }
        return child
    }

    func observedIDs<Child, ID>(in scope: Scope<State, Child, ID>) -> [ID] {
        guard let group = liveGroup(for: scope) else { return scope.members(state).ids().withoutRepeats }
        group.trackIDs()
        return group.uniqueIDs
    }
}

extension AnyGroup {
    fileprivate func trackIDs() {
        if signal == nil { signal = Signal() }
        signal?.track()
    }
}

extension Array where Element: Hashable {
    var withoutRepeats: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
