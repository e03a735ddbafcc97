/// A reference that is used without being retained, because counting references costs more than the rest of a message.
///
/// Whoever stores one also holds the object strongly, and lets go of it only between messages.
struct Pinned<Object: AnyObject> {
    private let reference: Unmanaged<Object>

    @inline(__always) init(_ object: Object) { reference = .passUnretained(object) }

    /// For a single call. Unlike `use`, it leaves nothing on the stack in a debug build.
    @inline(__always) var object: Object { reference._withUnsafeGuaranteedRef { $0 } }

    @inline(__always) func use<Result>(_ body: (Object) -> Result) -> Result {
        reference._withUnsafeGuaranteedRef(body)
    }
}

/// A list of objects that is walked without retaining it or them. Its owner does not replace it during a walk.
struct PinnedList<Object: AnyObject>: ~Copyable {
    let objects: [Object]
    private let pins: UnsafeMutableBufferPointer<Pinned<Object>>

    init(_ objects: [Object] = []) {
        self.objects = objects
        pins = objects.isEmpty ? .init(start: nil, count: 0) : .allocate(capacity: objects.count)
        _ = pins.initialize(fromContentsOf: objects.lazy.map(Pinned.init))
    }

    deinit { pins.deallocate() }

    @inline(__always) func walk(_ body: (Object) -> Void) {
        for pin in pins { pin.use(body) }
    }
}
