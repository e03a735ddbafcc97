// swift-tools-version: 6.2
import PackageDescription

// .ci/outside-package sets SLUICE_URL.
let sluice = Target.Dependency.product(name: "Sluice", package: "Sluice")
let strict = SwiftSetting.treatAllWarnings(as: .error)

let package = Package(
    name: "Outside",
    platforms: [.macOS(.v15)],
    dependencies: [.package(url: Context.environment["SLUICE_URL", default: ""], from: "1.0.0")],
    targets: [
        .executableTarget(name: "Plain", dependencies: [sluice], swiftSettings: [strict]),
        .executableTarget(
            name: "MainActorByDefault", dependencies: [sluice],
            swiftSettings: [
                strict, .defaultIsolation(MainActor.self),
                .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
                .enableUpcomingFeature("InferIsolatedConformances"),
            ]),
    ]
)
