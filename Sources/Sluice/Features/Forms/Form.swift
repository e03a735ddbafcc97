/// The fields that one instance lists, whatever the type of its state.
protocol AnyForm {
    /// The edit that sets a part of the anchor's state, if a listed field covers that part.
    func edit(setting target: StatePart, to value: Any, isThroughReference: Bool, in instance: Instance) -> (
        any EventProtocol
    )?
}

/// Finds the listed field that covers an edit. A listed field covers all that is inside it.
final class Form<State>: AnyForm {
    var fields: [Field<State>] = []

    func edit(setting target: StatePart, to value: Any, isThroughReference: Bool, in instance: Instance) -> (
        any EventProtocol
    )? {
        var edit: Edit<State>?
        instance.anchor.readState { anchor in
            let trial = isThroughReference ? nil : Trial(anchor, of: instance.anchor.part.type)
            edit = Self.cover(target, value, among: fields, at: instance.part, trial)
        }
        return edit.flatMap {
            Self.covered($0, among: fields, in: StateReader(instance).value(as: State.self))
        }
    }

    /// The same edit as one of a listed field, or nil if none covers it.
    static func covered(_ edit: Edit<State>, among fields: [Field<State>], in state: State) -> Edit<State>? {
        var edit = edit
        let (target, value) = edit.target
        return withUnsafePointer(to: state) { state in
            let trial = target.isThroughReference ? nil : Trial(state, of: State.self)
            let whole = StatePart(whole: State.self, size: MemoryLayout<State>.size)
            guard let found = cover(target.part, value, among: fields, at: whole, trial) else { return nil }
            edit.whole = found.whole
            if !found.inside.isEmpty { edit.inside = found.inside }
            let (field, value) = found.whole
            if edit.appearance == nil {
                edit.appearance =
                    (field.properties == nil ? trial?.appearance(of: field.part, setTo: value) : nil)
                    ?? FieldAppearance()
            }
            return edit
        }
    }

    /// The edit of the listed field that holds `target`, to the value that it has once `target` is set.
    private static func cover(
        _ target: StatePart, _ value: Any, among fields: [Field<State>], at base: StatePart, _ trial: Trial?
    ) -> Edit<State>? {
        let placed = fields.map { (field: $0, part: base.appending($0.part)) }
        if let same = placed.first(where: { $0.part == target }) { return Edit(same.field, value) }
        guard let trial else { return nil }
        // Offsets say nothing of what is behind a getter. It is inside a field if setting that field alone sets it too.
        for (field, part) in placed
        where part.contains(target) || (target.accessors != nil && !field.isThroughReference) {
            let whole = trial.value(of: part, afterSetting: target, to: value)
            let isInside =
                part.contains(target)
                || (ValueComparison.hasChanged(from: part.value(in: trial.state), to: whole)
                    && !ValueComparison.hasChanged(
                        from: trial.value(of: target, afterSetting: target, to: value),
                        to: trial.value(of: target, afterSetting: part, to: whole)))
            if isInside { return Edit(field, whole, inside: part.properties(to: target) ?? []) }
        }
        return nil
    }
}

/// How logs show a field that is behind a getter.
struct FieldAppearance {
    var name: String?
    var isSecret = true
}

/// Tries edits on copies of a state.
private struct Trial {
    let state: UnsafeRawPointer
    private let type: ValueType

    init(_ state: UnsafeRawPointer, of type: Any.Type) {
        self.state = state
        self.type = ValueType.of(type)
    }

    func value(of part: StatePart, afterSetting target: StatePart, to value: Any) -> Any {
        setting(target, to: value) { part.value(in: $0) }
    }

    /// A field is secret if setting it changes a secret, or changes nothing in a state that has one.
    func appearance(of field: StatePart, setTo value: Any) -> FieldAppearance {
        setting(field, to: value) { edited in
            let changed = type.properties.filter { $1.differ(state + $0.offset, edited + $0.offset) }
            // An observer may change other properties too.
            let holders =
                changed.count == 1
                ? changed
                : changed.filter {
                    !ValueComparison.hasChanged(from: $1.value(at: edited + $0.offset), to: value)
                }
            let (old, new) = (secrets(in: type.value(at: state)), secrets(in: type.value(at: edited)))
            return FieldAppearance(
                name: holders.count == 1 ? String(holders[0].stored.name.trimmingPrefix("_")) : nil,
                isSecret: changed.isEmpty ? !new.isEmpty : ValueComparison.hasChanged(from: old, to: new))
        }
    }

    private func setting<Result>(_ part: StatePart, to value: Any, _ look: (UnsafeRawPointer) -> Result)
        -> Result
    {
        let copy = Snapshot(type, of: state)
        part.set(value, in: UnsafeMutableRawPointer(mutating: copy.value.unsafelyUnwrapped))
        return withExtendedLifetime(copy) { look(copy.value.unsafelyUnwrapped) }
    }

    /// It does not look inside objects.
    private func secrets(in value: Any) -> [Any] {
        // A cast alone would also look through an optional.
        if Swift.type(of: value) is any AnySecret.Type { return [value] }
        return Swift.type(of: value) is AnyClass
            ? [] : Mirror(reflecting: value).children.flatMap { secrets(in: $0.value) }
    }
}
