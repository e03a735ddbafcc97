// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Sluice",
    platforms: [.iOS(.v18), .macOS(.v15), .tvOS(.v18), .watchOS(.v11), .visionOS(.v2)],
    products: [
        .library(name: "Sluice", targets: ["Sluice"]),
        .library(name: "SluicePlugins", targets: ["SluicePlugins"]),
    ],
    targets: [
        .target(name: "Sluice"),
        .target(name: "SluicePlugins", dependencies: ["Sluice"]),
        .testTarget(name: "SluiceTests", dependencies: ["Sluice"]),
        .testTarget(name: "SluicePluginsTests", dependencies: ["SluicePlugins"]),
    ]
)
