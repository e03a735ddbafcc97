/// Repeatable random numbers (SplitMix64).
struct RecordingDice {
    var seed: UInt64

    /// A number from 0 up to, but not including, `count`.
    mutating func roll(_ count: Int) -> Int {
        seed &+= 0x9E37_79B9_7F4A_7C15
        var mixed = (seed ^ seed >> 30) &* 0xBF58_476D_1CE4_E5B9
        mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
        return Int((mixed ^ mixed >> 31) % UInt64(count))
    }
}
