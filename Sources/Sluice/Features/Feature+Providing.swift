/// Giving a feature, and all beneath it, its dependencies and shared state.
///
/// Each covers the whole instance that the feature is part of. The nearest above a reader wins, and of those applied to
/// one feature, the last: so a test can replace what the app set.
extension Feature {
    /// This feature, with a dependency replaced for its middleware, its effects and its children.
    public func with<Value>(
        _ dependency: StoreDependency<Value>, _ value: Value, fileID: StaticString = #fileID,
        line: UInt = #line
    ) -> Feature {
        Feature(
            lines: Pipeline<State>(lines: lines).with(dependency, value, fileID: fileID, line: line).lines)
    }

    /// This feature, with a fixed value for shared state. It stands in for the owner, in a test or a preview.
    public func with<Value>(
        _ shared: SharedState<Value>, _ value: Value, fileID: StaticString = #fileID, line: UInt = #line
    ) -> Feature {
        Feature(lines: Pipeline<State>(lines: lines).with(shared, value, fileID: fileID, line: line).lines)
    }

    /// This feature, as the owner of shared state: it and all beneath it read `shared` from `keyPath`.
    ///
    /// A computed property must have a value in every state, since it is read to learn whether its readers must be told.
    public func sharing<Value>(
        _ keyPath: KeyPath<State, Value>, as shared: SharedState<Value>, fileID: StaticString = #fileID,
        line: UInt = #line
    ) -> Feature {
        let (part, site) = (StatePart(keyPath), CallSite(fileID: fileID, line: line))
        let pipeline = Pipeline<State>(lines: lines).providing { reader in
            let source = SharedSource(reader.part.appending(part), in: reader.instance)
            return Provision(
                key: shared.key, content: .shared(source), identity: keyPath as AnyKeyPath, site: site)
        }
        return Feature(lines: pipeline.lines)
    }

    /// This feature, with leave to use the live value of a dependency in a test, and of those that it is built from.
    public func allowingLive<Value>(_ dependency: StoreDependency<Value>) -> Feature {
        Feature(lines: Pipeline<State>(lines: lines).allowingLive(dependency).lines)
    }
}

/// The same for middleware, so that it can be tested alone.
// On `Middleware`, these would hide an app's global function `with` inside each of its middleware.
extension Pipeline {
    /// This middleware, with a dependency replaced for its whole instance and all beneath it.
    public func with<Value>(
        _ dependency: StoreDependency<Value>, _ value: Value, fileID: StaticString = #fileID,
        line: UInt = #line
    ) -> Pipeline {
        let provision = Provision(dependency, value, site: CallSite(fileID: fileID, line: line))
        return providing { _ in provision }
    }

    /// This middleware, with a fixed value for shared state in its whole instance and all beneath it.
    public func with<Value>(
        _ shared: SharedState<Value>, _ value: Value, fileID: StaticString = #fileID, line: UInt = #line
    ) -> Pipeline {
        let site = CallSite(fileID: fileID, line: line)
        return providing { _ in
            Provision(key: shared.key, content: .shared(ConstantSource(value)), identity: value, site: site)
        }
    }

    /// This middleware, with leave to use the live value of a dependency in a test.
    public func allowingLive<Value>(_ dependency: StoreDependency<Value>) -> Pipeline {
        providing { _ in
            Provision(
                key: dependency.key.permissionToBeLive, content: .dependency(true), identity: true,
                site: CallSite())
        }
    }

    fileprivate func providing(_ provision: @escaping (StateReader) -> Provision) -> Pipeline {
        let open = Line.middleware { $1.provisions.open() }
        return Pipeline(lines: [open] + lines + [.middleware { $1.provisions.close(with: provision($0)) }])
    }
}
