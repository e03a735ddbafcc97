import Sluice

/// A feature that knows nothing of where it is used: no ids in its messages, and no cancellation.
struct Widget: Identifiable, Equatable {
    enum Event: EventProtocol { case didTap }

    enum Action: ActionProtocol, Equatable {
        case add(Int)
        case setID(Int)
        case close
    }

    var id: Int
    var count = 0

    static let reducer = Reducer<Widget> { (widget, action: Action) in
        switch action {
        case .add(let amount): widget.count += amount
        case .setID(let id): widget.id = id
        case .close: break
        }
    }

    static var middleware: Pipeline<Widget> {
        .on(event: Event.self) { _, context in context.trigger(Action.add(1)) }
    }
}

/// An app with a ``Widget`` in every kind of scope, and more of itself beneath `session`.
struct Board: Equatable {
    enum Screen: Equatable {
        case home
        case first(Widget)
        case second(Widget)
    }

    struct Session: Equatable {
        var rows: [Widget] = []
        var details: Widget?
    }

    var title = ""
    var left = Widget(id: 1)
    var right = Widget(id: 1)
    var details: Widget?
    var screen = Screen.home
    var array: [Widget] = []
    var list: IdentifiedList<Widget> = []
    var dictionary: [Int: Widget] = [:]
    var session: Session?
}

extension Board {
    static let left = Scope(\Board.left)
    static let right = Scope(\Board.right)
    static let details = Scope(optional: \Board.details)
    static let first = Scope(\Board.screen, case: "first") {
        if case .first(let widget) = $0 { widget } else { nil }
    } embed: {
        .first($0)
    }
    static let second = Scope(\Board.screen, case: "second") {
        if case .second(let widget) = $0 { widget } else { nil }
    } embed: {
        .second($0)
    }
    static let array = Scope(each: \Board.array)
    static let list = Scope(each: \Board.list)
    static let dictionary = Scope(each: \Board.dictionary)
    static let session = Scope(optional: \Board.session)

    static let reducer = Reducer<Board>.all {
        for scope in [left, right] { Widget.reducer.lift(scope) }
        for scope in [details, first, second] { Widget.reducer.lift(scope) }
        for scope in [array, list, dictionary] { Widget.reducer.lift(scope) }
        Session.reducer.lift(session)
        Rewrite<Board>.reducer
    }

    static func pipeline(_ widget: @escaping () -> Pipeline<Widget>) -> Pipeline<Board> {
        Pipeline {
            for scope in [left, right] { Pipeline(scope, widget) }
            for scope in [details, first, second] { Pipeline(scope, widget) }
            for scope in [array, list, dictionary] { Pipeline(scope, widget) }
            Pipeline(session) { Session.pipeline(widget) }
        }
    }

    /// A store whose widgets have `extra` middleware after their own.
    @MainActor static func store(
        _ board: Board = Board(), reducer: Reducer<Board> = .empty, parent: Pipeline<Board> = .empty,
        extra: @escaping () -> Pipeline<Widget> = { .empty }
    ) -> Store<Board> {
        let widgets = pipeline { Widget.middleware <> extra() }
        return Store(initialState: board, reducer: self.reducer <> reducer, middleware: widgets <> parent)
    }
}

extension Board.Session {
    static let rows = Scope(each: \Board.Session.rows)
    static let details = Scope(optional: \Board.Session.details)
    static let reducer = Widget.reducer.lift(rows) <> Widget.reducer.lift(details) <> Rewrite<Self>.reducer

    static func pipeline(_ widget: @escaping () -> Pipeline<Widget>) -> Pipeline<Self> {
        Pipeline(rows, widget) <> Pipeline(details, widget)
    }
}

/// The places in a ``Board`` where a widget can come and go.
enum WidgetPlace: CaseIterable {
    case optional, enumCase, array, list, dictionary, nested

    /// Puts a widget there, or takes it away.
    func put(_ widget: Widget?) -> Rewrite<Board> {
        let widgets = widget.map { [$0] } ?? []
        return Rewrite { board in
            switch self {
            case .optional: board.details = widget
            case .enumCase: board.screen = widget.map { .first($0) } ?? .home
            case .array: board.array = widgets
            case .list: board.list = IdentifiedList(widgets)
            case .dictionary: board.dictionary = widget.map { [$0.id: $0] } ?? [:]
            case .nested: board.session = widget.map { Board.Session(rows: [$0]) }
            }
        }
    }

    func child(of store: Store<Board>, id: Int = 1) -> ChildStore<Widget>? {
        switch self {
        case .optional: store.child(Board.details)
        case .enumCase: store.child(Board.first)
        case .array: store.child(Board.array, id: id)
        case .list: store.child(Board.list, id: id)
        case .dictionary: store.child(Board.dictionary, id: id)
        case .nested: store.child(Board.session)?.child(Board.Session.rows, id: id)
        }
    }

    func context(in store: Store<Board>, id: Int = 1) -> MiddlewareContext<Widget>? {
        let root = MiddlewareContext(store)
        return switch self {
        case .optional: root.child(Board.details)
        case .enumCase: root.child(Board.first)
        case .array: root.child(Board.array, id: id)
        case .list: root.child(Board.list, id: id)
        case .dictionary: root.child(Board.dictionary, id: id)
        case .nested: root.child(Board.session)?.child(Board.Session.rows, id: id)
        }
    }
}
