extension MetricsSnapshot {
    /// Values counted into fixed buckets, so that any number of them takes the same memory.
    public struct Histogram: Sendable, Equatable {
        /// The largest value that each bucket takes, in rising order.
        public let bounds: [Double]

        /// How many values fell in each bucket. An extra last element counts those above every bound.
        public private(set) var counts: [Int]

        /// The sum of the values.
        public private(set) var sum = 0.0

        /// How many values there were.
        public var count: Int { counts.reduce(0, +) }

        package init(bounds: [Double]) {
            self.bounds = bounds
            counts = Array(repeating: 0, count: bounds.count + 1)
        }

        package mutating func record(_ value: Double) {
            counts[bounds.firstIndex { value <= $0 } ?? bounds.count] += 1
            sum += value
        }

        mutating func add(_ other: Histogram) {
            for index in counts.indices { counts[index] += other.counts[index] }
            sum += other.sum
        }
    }
}

extension MetricsSnapshot.Histogram {
    /// 8 ms and 16 ms are a frame at 120 Hz and at 60 Hz.
    static let messageBounds = [1e-6, 5e-6, 25e-6, 100e-6, 500e-6, 0.002, 0.008, 0.016, 0.05, 0.25, 1]
    static let effectBounds = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300]
    static let queueBounds: [Double] = [0, 1, 2, 5, 10, 100, 1_000, 10_000]
}
