/// Things that come and go in any order, each under a number that says when it came.
struct Roster<Member> {
    private struct Key: Hashable {
        let number: UInt64

        /// The usual hashing would add a tenth to the cost of an effect.
        func _rawHashValue(seed: Int) -> Int {
            var mixer = SplitMix(seed: number &+ UInt64(truncatingIfNeeded: seed))
            return Int(truncatingIfNeeded: mixer.next())
        }
    }

    private var members: [Key: Member] = [:]
    private var lastNumber: UInt64 = 0

    var isEmpty: Bool { members.isEmpty }
    /// The members, oldest first.
    var all: [Member] { isEmpty ? [] : members.sorted { $0.key.number < $1.key.number }.map(\.value) }

    subscript(number: UInt64) -> Member? {
        get { members[Key(number: number)] }
        set { members[Key(number: number)] = newValue }
    }

    /// Adds a member that has no number of its own, and returns the one that it gets.
    mutating func add(_ member: Member) -> UInt64 {
        lastNumber += 1
        self[lastNumber] = member
        return lastNumber
    }

    @discardableResult mutating func remove(_ number: UInt64) -> Member? {
        let member = members.removeValue(forKey: Key(number: number))
        // A burst leaves the capacity large, which costs memory, and time in `all`.
        if members.capacity > 64 && members.count < members.capacity / 16 {
            members = members.filter { _ in true }
        }
        return member
    }
}
