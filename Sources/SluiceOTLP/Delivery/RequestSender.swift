import Foundation
import Sluice
import SluicePlugins

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// Sends one signal's requests, one at a time, retrying those that may succeed later.
struct RequestSender {
    let signal: OTLPConfiguration.Signal
    let transport: @Sendable (URLRequest) async throws -> (Data, URLResponse)
    let sleep: @Sendable (Duration) async -> Void
    var problems: ProblemLog
    /// Set when a batch was given up before its `Retry-After` had passed. The next batch waits until then.
    var notBefore: ContinuousClock.Instant?

    /// Sends a request, reports any problem, and returns how many of the request's `count` items were lost.
    mutating func send(_ body: JSON, of count: Int) async -> Int {
        switch await sendWithRetries(body) {
        case .accepted(let rejected, let warning):
            problems.report(warning)
            return min(rejected, count)
        case .refused(let reason), .unavailable(let reason, _):
            problems.report(reason)
            return count
        }
    }

    /// Returns the reply to the last attempt.
    private mutating func sendWithRetries(_ body: JSON) async -> CollectorReply {
        if let end = notBefore.take(), end > .now { await sleep(end - .now) }
        let request = request(with: body)
        var backoff = Duration.seconds(1)
        var spent = Duration.zero
        while true {
            let start = ContinuousClock.now
            let reply = await attempt(request)
            guard case .unavailable(let reason, let retryAfter) = reply else { return reply }
            // Without jitter, every client of a restarted collector would come back at the same moment.
            let wait = retryAfter ?? backoff * Double.random(in: 0.5...1)
            spent += start.duration(to: .now) + wait
            guard spent <= signal.retryTimeout else {
                notBefore = retryAfter.map { .now + $0 }
                return reply
            }
            problems.report(reason)
            await sleep(wait)
            backoff = min(backoff * 2, .seconds(30))
        }
    }

    private func attempt(_ request: URLRequest) async -> CollectorReply {
        let reply = await withTimeout(signal.requestTimeout) { [transport, signal] () -> CollectorReply in
            do {
                let (body, response) = try await transport(request)
                guard let response = response as? HTTPURLResponse else {
                    return .refused("the answer is not HTTP")
                }
                return CollectorReply(body, response, masking: signal.credentials)
            } catch {
                return .unavailable("the connection failed (\(Self.reason(error)))", retryAfter: nil)
            }
        }
        return reply ?? .unavailable("there was no answer in \(signal.requestTimeout)", retryAfter: nil)
    }

    private func request(with body: JSON) -> URLRequest {
        var request = URLRequest(url: signal.url)
        request.httpMethod = "POST"
        request.httpBody = Data(body.bytes)
        // Linux cuts this to whole seconds, so `attempt` enforces the exact timeout.
        request.timeoutInterval = Double(min(signal.requestTimeout.components.seconds + 1, 86_400))
        request.setValue("Sluice-OTLP-Exporter-Swift", forHTTPHeaderField: "User-Agent")
        for (name, value) in signal.headers { request.setValue(value.wrappedValue, forHTTPHeaderField: name) }
        // Some collectors refuse a charset after the type.
        request.setValue("application/json", forHTTPHeaderField: "Content-Type")
        return request
    }

    /// An error's full description would quote the URL, credentials and all.
    private static func reason(_ error: any Error) -> String {
        switch (error as? URLError)?.code {
        case nil: "\(type(of: error))"
        case .cannotConnectToHost: "nothing is listening there"
        case .cannotFindHost, .dnsLookupFailed: "the host was not found"
        case .notConnectedToInternet: "there is no network"
        case .serverCertificateUntrusted, .secureConnectionFailed: "TLS could not be set up"
        case let code?: "URLError \(code.rawValue)"
        }
    }
}

extension OTLPConfiguration.Signal {
    /// The words in the headers and the URL that are long enough to be a key. The longest come first, so that masking
    /// a short word does not leave part of a longer one visible.
    fileprivate var credentials: [String] {
        let parts = URLComponents(url: url, resolvingAgainstBaseURL: true)
        let inURL = [parts?.password] + (parts?.queryItems ?? []).map(\.value)
        let values = headers.values.map(\.wrappedValue) + inURL.compactMap { $0 }
        let words = values.flatMap { $0.components(separatedBy: " ") }
        return words.filter { $0.count >= 4 }.sorted { $0.count > $1.count }
    }
}
