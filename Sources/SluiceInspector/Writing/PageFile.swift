import Foundation
import SluicePlugins

/// Has `body` write a page. It is written under another name first, so that a failure leaves an older page whole.
func writePageFile(at file: URL, _ body: (Descriptor) throws -> Void) throws {
    let destination = file.resolvingSymlinksInPath()
    guard mayReplace(destination) else {
        let name = file.relativePath.escapingControls
        throw RecordingError("\(name) exists and is not an inspector page; choose another --output")
    }
    let draft = destination.appendingPathExtension("\(UUID().uuidString).part").path
    defer { unlink(draft) }
    do {
        try body(Descriptor(draft, O_WRONLY | O_CREAT | O_EXCL))
        try FileFailure.check(rename(draft, destination.path), "replacing it")
    } catch let failure as FileFailure {
        throw RecordingError(cannot: "write", file, because: failure)
    }
}

/// Swapped arguments must not cost the user a recording, or any other file.
private func mayReplace(_ file: URL) -> Bool {
    guard let attributes = try? FileManager.default.attributesOfItem(atPath: file.path) else { return true }
    guard attributes[.type] as? FileAttributeType == .typeRegular,
        let bytes = try? Descriptor(file.path, O_RDONLY).read(upTo: 256)
    else { return false }
    let start = String(decoding: bytes, as: UTF8.self)
    return start.isEmpty || start.contains(#"<meta name="generator" content="sluice-inspect">"#)
}
