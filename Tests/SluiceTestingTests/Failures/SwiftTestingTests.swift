import Sluice
import SluiceTesting
import Testing

/// `withKnownIssue` fails unless its body records an issue that matches.
struct SwiftTestingTests {
    @Test func aFailureIsAnIssueAtTheLineOfTheTest() {
        let line = #line + 2
        withKnownIssue {
            TestStore(initialState: 0, reducer: Count.reducer).trigger(Count.add(1)) { $0 = 2 }
        } matching: { issue in
            issue.sourceLocation?.line == line && issue.sourceLocation?.fileID == #fileID
                && "\(issue.comments)".contains("2 → 1")
        }
    }

    @Test func aFailureFoundOnReleaseIsAnIssue() {
        withKnownIssue { Search.store().type("up") }
    }
}
