import Foundation

/// Where a recorder's lines go. Each line comes with what it says, and ends in a newline.
protocol RecordingOutput {
    func begin(_ header: RecordingHeader, line: [UInt8]) throws(RecordingError)
    func append(_ entry: RecordingEntry, line: [UInt8]) throws(RecordingError)
}

/// Hands each line straight to the system, so there is nothing to flush and a crash loses no finished step.
struct RecordingFile: RecordingOutput {
    private let file: URL
    private let handle: FileHandle

    init(at file: URL) throws(RecordingError) {
        let descriptor = open(file.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0o600)
        guard descriptor >= 0 else { throw RecordingError(cannot: "write", file, because: POSIXError.last) }
        self.file = file
        handle = FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)

        // Some file systems have no locks. Only a lock that somebody holds is a reason to stop.
        if flock(descriptor, LOCK_EX | LOCK_NB) != 0, errno == EWOULDBLOCK {
            throw RecordingError("another recorder is writing \(quoted(file.path))")
        }
        guard lseek(descriptor, 0, SEEK_END) > 0 else { return }
        guard (try? RecordingReader(file: file) { _ in }) != nil else {
            throw RecordingError("\(quoted(file.path)) exists and is not a recording, so it is not replaced")
        }
        do { try handle.truncate(atOffset: 0) } catch {
            throw RecordingError(cannot: "write", file, because: error)
        }
    }

    func begin(_ header: RecordingHeader, line: [UInt8]) throws(RecordingError) { try write(line) }

    func append(_ entry: RecordingEntry, line: [UInt8]) throws(RecordingError) { try write(line) }

    private func write(_ line: [UInt8]) throws(RecordingError) {
        do { try handle.write(contentsOf: line) } catch {
            throw RecordingError(cannot: "write", file, because: error)
        }
    }
}
