/// Compares two values one level at a time, and remembers the objects it has met so that cycles end.
struct Comparer {
    enum Outcome {
        case equal
        case different
        case secrets(Any, Any)
        /// `knownToDiffer` is the word of `==`, for when no part shows a difference.
        case parts([Part], knownToDiffer: Bool = false)
        case lists(ListPair)
        case keyed(any KeyedCollection)
    }

    struct Part {
        /// What this part adds to a path, such as `.title`.
        var step: String
        var old: Any
        var new: Any
    }

    /// Holds the objects, because the address of a freed one could come back as another's.
    private var visited: [[ObjectIdentifier]: [AnyObject]] = [:]

    /// Keeps its own stack, so that a long chain of values cannot overflow the thread's.
    static func differs(_ old: Any, _ new: Any) -> Bool {
        var comparer = Comparer()
        var pending: [AnyIterator<(Any, Any)>] = []
        func push(_ pairs: some Sequence<(Any, Any)>) { pending.append(AnyIterator(pairs.makeIterator())) }

        push([(old, new)])
        while let pairs = pending.last {
            guard let (old, new) = pairs.next() else {
                pending.removeLast()
                continue
            }
            switch comparer.compare(old, new) {
            case .equal: break
            case .different, .parts(_, knownToDiffer: true): return true
            case .secrets(let old, let new): push([(old, new)])
            case .parts(let parts, _): push(parts.map { ($0.old, $0.new) })
            case .lists(let lists):
                guard lists.oldCount == lists.newCount else { return true }
                let unsure = (0..<lists.oldCount).lazy.filter { !lists.isSurelyEqual($0, $0) }
                push(unsure.map { (lists.old($0), lists.new($0)) })
            case .keyed(let keyed):
                guard let values = keyed.valuePairs(with: new) else { return true }
                push(values)
            }
        }
        return false
    }

    mutating func compare(_ old: Any, _ new: Any) -> Outcome {
        guard type(of: old) == type(of: new) else { return .different }
        if haveSameBytes(boxed: old, new) { return .equal }
        let isEqual = equality(of: old, new)
        if isEqual == true { return .equal }

        switch (Shape(of: old), Shape(of: new)) {
        case (.atom, .atom):
            return isEqual == nil && "\(old)" == "\(new)" || isNaN(old) && isNaN(new) ? .equal : .different
        case (.secret(let old), .secret(let new)):
            return .secrets(old, new)
        case (.optional(nil), .optional(nil)):
            return .equal
        case (.optional(let old?), .optional(let new?)):
            return .parts([Part(step: "", old: old, new: new)])
        case (.enumCase(let name, let old), .enumCase(let newName, let new)) where name == newName:
            let isBare = old.count == 1 && old[0].label == nil
            return pair(old, new, knownToDiffer: false) { isBare ? ".\(name)" : ".\(name).\($0)" }
        case (.record(let oldFields), .record(let newFields)):
            if let old = old as? Any.Type { return old == new as? Any.Type ? .equal : .different }
            let objects = [old, new].compactMap(asObject)
            if !objects.isEmpty, !meetsForTheFirstTime(objects) { return .equal }
            // A struct that is unequal with no unequal part holds a NaN; an object may be equal by identity.
            let trustsEquality = !objects.isEmpty || oldFields.isEmpty
            let knownToDiffer = trustsEquality && isEqual == false || old is any Actor
            return pair(oldFields, newFields, knownToDiffer: knownToDiffer) { ".\($0)" }
        case (.list(let old), .list(let new)):
            return ListPair(old, new).map(Outcome.lists) ?? .different
        case (.keyed(let old), .keyed):
            return .keyed(old)
        default:
            return .different
        }
    }

    private mutating func meetsForTheFirstTime(_ objects: [AnyObject]) -> Bool {
        visited.updateValue(objects, forKey: objects.map(ObjectIdentifier.init)) == nil
    }

    private func pair(
        _ old: [Shape.Field], _ new: [Shape.Field], knownToDiffer: Bool, step: (String) -> String
    ) -> Outcome {
        guard old.map(\.label) == new.map(\.label) else { return .different }
        let parts = old.indices.map { index in
            Part(step: step(old[index].label ?? "\(index)"), old: old[index].value, new: new[index].value)
        }
        return .parts(parts, knownToDiffer: knownToDiffer)
    }

    private func isNaN(_ value: Any) -> Bool {
        (value as? any FloatingPoint)?.isNaN == true
    }
}
