import Sluice

/// Names an instance of a scope in a test, as `child` reaches one in a store.
///
/// ```swift
/// store.dispatch(RowEvent.didTapDownload, to: .child(rows, id: 3))
/// store.expect(RowAction.downloaded, from: .child(\.list).child(rows, id: 3)) { … }
/// ```
///
/// It is only a name, so it also serves for an instance that has ended or has not begun.
public struct InstancePath<Root> {
    /// A step with no id stands for whichever instance an optional scope has.
    private let steps: [InstanceAddress.Step]
    /// Where the part lies in the state of the last instance.
    private let prefix: AnyKeyPath?
    /// Finds the instance's context, if it is alive.
    let context: (MiddlewareContext<Root>) -> (any EventHandler & ActionHandler)?

    /// The store itself.
    public static var root: InstancePath {
        InstancePath(steps: [], prefix: nil) { $0 }
    }

    /// One instance of a scope.
    public static func child<Child, ID>(_ scope: Scope<Root, Child, ID>, id: ID) -> InstancePath {
        root.child(scope, id: id)
    }

    /// The instance of an optional scope.
    public static func child<Child>(_ scope: Scope<Root, Child, OptionalID>) -> InstancePath {
        root.child(scope)
    }

    /// The instance of a scope over a property.
    public static func child<Child>(_ scope: Scope<Root, Child, PropertyID>) -> InstancePath {
        root.child(scope)
    }

    /// One part of the state: the way to a scope that was lifted by `keyPath`.
    public static func child<Child>(_ keyPath: KeyPath<Root, Child>) -> InstancePath {
        root.child(keyPath)
    }

    /// One instance of a scope beneath this one.
    public func child<Part, Child, ID>(_ scope: Scope<Part, Child, ID>, id: ID) -> InstancePath {
        appending(scope.step(at: prefix, id: id)) { $0.child(scope, id: id) }
    }

    /// The instance of an optional scope beneath this one.
    public func child<Part, Child>(_ scope: Scope<Part, Child, OptionalID>) -> InstancePath {
        appending(scope.step(at: prefix, id: nil)) { $0.child(scope) }
    }

    /// The instance of a scope over a property beneath this one.
    public func child<Part, Child>(_ scope: Scope<Part, Child, PropertyID>) -> InstancePath {
        appending(scope.step(at: prefix, id: nil)) { $0.child(scope) }
    }

    /// One part of this state: the way to a scope that was lifted by `keyPath`.
    public func child<Part, Child>(_ keyPath: KeyPath<Part, Child>) -> InstancePath {
        InstancePath(steps: steps, prefix: prefix?.appending(path: keyPath) ?? keyPath) {
            (context($0) as? MiddlewareContext<Part>)?.child(keyPath)
        }
    }

    var address: InstanceAddress { InstanceAddress(steps) }

    func matches(_ address: InstanceAddress) -> Bool {
        steps.elementsEqual(address.steps) { $0.id == nil ? $0.scope == $1.scope : $0 == $1 }
    }

    var absenceText: String {
        """
        There is no instance at \(Text.address(address)), so nothing was sent.
        Put it in the initial state, or first send what adds it.
        """
    }

    private func appending<Part, Child>(
        _ step: InstanceAddress.Step,
        _ child: @escaping (MiddlewareContext<Part>) -> MiddlewareContext<Child>?
    ) -> InstancePath {
        InstancePath(steps: steps + [step], prefix: nil) {
            (context($0) as? MiddlewareContext<Part>).flatMap(child)
        }
    }
}
