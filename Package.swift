// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Sluice",
    platforms: [.iOS(.v18), .macOS(.v15), .tvOS(.v18), .watchOS(.v11), .visionOS(.v2)],
    products: [
        .library(name: "Sluice", targets: ["Sluice"]),
        .library(name: "SluicePlugins", targets: ["SluicePlugins"]),
        .library(name: "SluiceOTLP", targets: ["SluiceOTLP"]),
    ],
    targets: [
        .target(name: "Sluice"),
        .target(name: "SluicePlugins", dependencies: ["Sluice"]),
        .target(name: "SluiceOTLP", dependencies: ["Sluice", "SluicePlugins"]),
        .testTarget(name: "SluiceTests", dependencies: ["Sluice"]),
        .testTarget(name: "SluicePluginsTests", dependencies: ["SluicePlugins"]),
        .testTarget(name: "SluiceOTLPTests", dependencies: ["SluiceOTLP"]),
    ]
)
