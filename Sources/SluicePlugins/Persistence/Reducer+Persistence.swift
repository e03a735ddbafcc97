import Sluice

extension Reducer {
    /// The reducer that takes what a ``PersistenceMiddleware`` with the same key path has loaded.
    public static func persistence<Part: Codable & Equatable & Sendable>(
        _ part: WritableKeyPath<State, Part> & Sendable
    ) -> Reducer {
        let name = name(ofPart: part)
        return Reducer { (state, load: PersistenceLoad<Part>) in
            if load.part == name { state[keyPath: part] = load.value }
        }
    }

    /// Tells apart two persisted parts of one type. It is the same in every run, so that a recording replays.
    static func name<Part>(ofPart part: KeyPath<State, Part>) -> String {
        // A computed property is described by an address, which changes from run to run.
        let isStored = MemoryLayout<State>.offset(of: part) != nil
        let path = isStored ? String(describing: part).drop { $0 != "." } : ".(computed)"
        return "\(MessageName(type: State.self))\(path)"
    }
}
