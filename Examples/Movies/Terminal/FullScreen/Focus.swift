/// What the view keeps for itself, since nothing else in the app cares.
package struct Focus: Equatable, Sendable {
    package var row = 0
    /// How many lines of the details page are above the screen.
    package var scroll = 0
    package var isTyping = false

    package init() {}
}

/// What the view model needs to know of the layout, to move and to scroll.
package struct Viewport: Sendable {
    package static let standard = Viewport(height: 20, overflow: 0)

    /// How many films, or lines of the details page, fit.
    let height: Int
    /// How many lines of the details page do not.
    let overflow: Int
}
