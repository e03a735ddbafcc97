import Foundation
import Synchronization

/// An HTTP server on a free loopback port, which answers as a test tells it to.
final class LoopbackServer: Sendable {
    struct Request: Sendable {
        /// Counts the server's requests from 1.
        let number: Int
        let method: String
        let path: String
        let query: [String: String]
        let body: String
    }

    enum Answer: Sendable {
        case json(String, status: Int = 200)
        /// Sends these bytes, then drops the connection.
        case drop(after: String)
        /// Sends these bytes, then nothing until the client hangs up.
        case stall(after: String)
    }

    let url: URL
    private let listener: Int32
    private let received = Mutex<[Request]>([])
    private let isStopped = Atomic(false)
    private let script: @Sendable (Request) -> Answer
    private let stalls = AsyncStream<Void>.makeStream()
    private let hangUps = AsyncStream<Void>.makeStream()

    init(_ script: @escaping @Sendable (Request) -> Answer) throws {
        self.script = script
        let (listener, port) = try Self.listenOnFreePort()
        self.listener = listener
        url = URL(string: "http://127.0.0.1:\(port)")!
        Thread.detachNewThread { self.acceptConnections() }
    }

    var requests: [Request] { received.withLock { $0 } }

    func stop() { isStopped.store(true, ordering: .relaxed) }

    /// Returns once a request has reached a `.stall`.
    func nextStall() async { await stalls.stream.first { true } }

    /// Returns once a stalled client has closed its connection.
    func nextHangUp() async { await hangUps.stream.first { true } }

    private func acceptConnections() {
        defer { close(listener) }
        while !isStopped.load(ordering: .relaxed) {
            var waiting = pollfd(fd: listener, events: Int16(POLLIN), revents: 0)
            guard poll(&waiting, 1, 100) > 0 else { continue }
            let connection = accept(listener, nil, nil)
            if connection >= 0 { Thread.detachNewThread { self.serve(connection) } }
        }
    }

    private func serve(_ connection: Int32) {
        defer { close(connection) }
        guard let request = readRequest(from: connection) else { return }
        switch script(request) {
        case .json(let body, let status):
            let head = "HTTP/1.1 \(status) Status\r\nConnection: close\r\nContent-Length: \(body.utf8.count)"
            write(head + "\r\n\r\n" + body, to: connection)
        case .drop(let start):
            write(start, to: connection)
        case .stall(let start):
            write(start, to: connection)
            stalls.continuation.yield()
            while readBytes(from: connection) != nil {}
            hangUps.continuation.yield()
        }
    }

    private func readRequest(from connection: Int32) -> Request? {
        var bytes: [UInt8] = []
        while let more = readBytes(from: connection) {
            bytes += more
            let parts = String(decoding: bytes, as: UTF8.self).components(separatedBy: "\r\n\r\n")
            let length = parts[0].lowercased().firstMatch(of: /content-length: (\d+)/).flatMap { Int($0.1) }
            guard parts.count > 1, parts[1].utf8.count >= length ?? 0 else { continue }
            let words = parts[0].split(separator: " ")
            let target = URLComponents(string: words[1].replacing("+", with: "%20").description)
            let query = (target?.queryItems ?? []).map { ($0.name, $0.value ?? "") }
            return received.withLock { requests in
                requests.append(
                    Request(
                        number: requests.count + 1, method: String(words[0]), path: target?.path ?? "",
                        query: Dictionary(uniqueKeysWithValues: query), body: parts[1]))
                return requests.last
            }
        }
        return nil
    }

    private func readBytes(from connection: Int32) -> [UInt8]? {
        var buffer = [UInt8](repeating: 0, count: 4096)
        let count = recv(connection, &buffer, buffer.count, 0)
        return count > 0 ? Array(buffer[..<count]) : nil
    }

    private func write(_ text: String, to connection: Int32) {
        _ = send(connection, text, text.utf8.count, Int32(MSG_NOSIGNAL))
    }

    private static func listenOnFreePort() throws -> (socket: Int32, port: UInt16) {
        #if canImport(Glibc)
        let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        #else
        let listener = socket(AF_INET, SOCK_STREAM, 0)
        #endif
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isListening = withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { address in
                bind(listener, address, size) == 0 && listen(listener, 1024) == 0
                    && getsockname(listener, address, &size) == 0
            }
        }
        guard isListening else { throw POSIXError(POSIXErrorCode(rawValue: errno) ?? .EIO) }
        return (listener, UInt16(bigEndian: address.sin_port))
    }
}
