/// A first-in, first-out queue that allocates nothing once it has grown to its usual size.
///
/// It is a ring: exactly the `count` slots from `head` on, wrapping at `capacity`, are initialised.
struct Queue<Element>: ~Copyable {
    private var slots: UnsafeMutablePointer<Element>?
    private var capacity = 0
    private var head = 0
    private var pushes = 0
    private(set) var count = 0

    var isEmpty: Bool { count == 0 }
    var first: Element? { isEmpty ? nil : slot(0).pointee }

    deinit {
        for offset in 0..<count { slot(offset).deinitialize(count: 1) }
        slots?.deallocate()
    }

    @inline(__always) mutating func push(_ element: consuming Element) {
        if count == capacity { grow() }
        slot(count).initialize(to: element)
        count &+= 1
        pushes &+= 1
    }

    @inline(__always) mutating func removeFirst() -> Element {
        precondition(count > 0)
        let element = slot(0).move()
        head = (head &+ 1) & (capacity &- 1)
        count &-= 1
        return element
    }

    /// Gives back the memory of a burst, once the queue has been emptied without needing it.
    @inline(__always) mutating func trim() {
        if capacity > 1024 && isEmpty && pushes < capacity / 8 { self = Queue() }
        pushes = 0
    }

    @inline(__always) private func slot(_ offset: Int) -> UnsafeMutablePointer<Element> {
        slots.unsafelyUnwrapped + ((head &+ offset) & (capacity &- 1))
    }

    private mutating func grow() {
        let larger = UnsafeMutablePointer<Element>.allocate(capacity: max(capacity * 2, 2))
        if let slots {
            larger.moveInitialize(from: slots + head, count: capacity - head)
            (larger + capacity - head).moveInitialize(from: slots, count: head)
            slots.deallocate()
        }
        (slots, capacity, head) = (larger, max(capacity * 2, 2), 0)
    }
}
