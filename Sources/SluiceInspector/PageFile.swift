import Foundation
import SluicePlugins

/// The page on disk. It is written under another name first, so that a failure leaves an older page whole.
final class PageFile {
    private let destination: URL
    private let draft: URL
    private let handle: FileHandle

    init(at file: URL) throws(RecordingError) {
        destination = file.resolvingSymlinksInPath()
        draft = destination.appendingPathExtension("\(UUID().uuidString).part")
        guard Self.mayReplace(destination) else {
            let name = file.relativePath.escapingControls
            throw RecordingError("\(name) exists and is not an inspector page; choose another --output")
        }
        // The page holds all that the recording does, so it is as private.
        let descriptor = open(draft.path, O_WRONLY | O_CREAT | O_EXCL, 0o600)
        guard descriptor >= 0 else { throw RecordingError(cannot: "write", file, because: POSIXError.last) }
        handle = FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    }

    func append(_ bytes: [UInt8]) throws(RecordingError) {
        do { try handle.write(contentsOf: bytes) } catch {
            throw RecordingError(cannot: "write", destination, because: error)
        }
    }

    func commit() throws(RecordingError) {
        guard rename(draft.path, destination.path) == 0 else {
            throw RecordingError(cannot: "write", destination, because: POSIXError.last)
        }
    }

    /// Removes the draft, if it was not committed.
    func discard() {
        unlink(draft.path)
    }

    /// Swapped arguments must not cost the user a recording, or any other file.
    private static func mayReplace(_ file: URL) -> Bool {
        guard let attributes = try? FileManager.default.attributesOfItem(atPath: file.path) else {
            return true
        }
        guard attributes[.type] as? FileAttributeType == .typeRegular,
            let handle = try? FileHandle(forReadingFrom: file)
        else { return false }
        let start = String(decoding: (try? handle.read(upToCount: 256)) ?? Data(), as: UTF8.self)
        return start.isEmpty || start.contains(#"<meta name="generator" content="sluice-inspect">"#)
    }
}
