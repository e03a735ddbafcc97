import SluicePlugins
import Testing

private let trace = "0af7651916cd43dd8448eb211c80319c"
private let span = "00f067aa0ba902b7"

struct TraceparentTests {
    @Test(arguments: [("01", true), ("00", false)])
    func `A header reads back as it was written`(flags: String, isSampled: Bool) throws {
        let header = "00-\(trace)-\(span)-\(flags)"
        let parsed = try #require(Traceparent(header))
        #expect(parsed.traceID == trace)
        #expect(parsed.spanID == span)
        #expect(parsed.isSampled == isSampled)
        #expect(parsed.description == header)
    }

    @Test func `A later version with more fields and flags is understood`() {
        #expect(Traceparent("02-\(trace)-\(span)-09-more")?.description == "00-\(trace)-\(span)-01")
    }

    @Test(arguments: [
        "", "00-\(trace)-\(span)", "00-\(trace)-\(span)-01-more", "ff-\(trace)-\(span)-01",
        "00-\(trace.uppercased())-\(span)-01", "00-\(trace)-+0f067aa0ba902b7-01", "00-\(trace)-f067-01",
        "00-00000000000000000000000000000000-\(span)-01", "00-\(trace)-0000000000000000-01",
    ])
    func `An invalid header is refused`(header: String) {
        #expect(Traceparent(header) == nil)
    }
}
