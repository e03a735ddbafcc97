import Sluice
import SluicePlugins

/// A small app for the logger to watch.
struct Diner: Equatable {
    struct Table: Identifiable, Equatable {
        var id: String
        var guests = 0
    }

    enum Event: EventProtocol {
        case didOrder(String)
        case didPay
        case didWave
    }

    enum Action: ActionProtocol {
        case add(String)
        case serve
        case closeTables
    }

    enum TableAction: ActionProtocol { case seat, leave }
    struct Stray: EventProtocol {}
    enum Failure: Error { case declined(card: String) }

    var orders: [String] = []
    var served = 0
    var tables = [Table(id: "window")]

    static var tableScope: Scope<Diner, Table, String> { Scope(each: \Diner.tables) }

    static var reducer: Reducer<Diner> {
        Reducer.all {
            Reducer<Diner> { (diner, action: Action) in
                switch action {
                case .add(let dish): diner.orders.append(dish)
                case .serve: diner.served += 1
                case .closeTables: diner.tables = []
                }
            }
            Reducer<Table> { (table, _: TableAction) in table.guests += 1 }.lift(tableScope)
            Reducer<Diner> { (diner, action: TableAction) in if action == .leave { diner.tables = [] } }
            Reducer<Diner> { (_, _: SideEffectError) in }
        }
    }

    static var kitchen: Pipeline<Diner> {
        .on(event: Event.self) { event, context in
            switch event {
            case .didOrder(let dish):
                context.trigger(Action.add(dish))
                let cooking = ActionStream.run { send in await send(Action.serve) }
                context.run(cooking.latest(id: dish), fileID: "Diner/Kitchen.swift", line: 7)
            case .didPay:
                let paying = ActionStream.run { _ in throw Failure.declined(card: "4111") }
                context.run(paying, fileID: "Diner/Till.swift", line: 9)
            case .didWave:
                break
            }
        }
    }

    static let tap = CallSite(fileID: "Diner/Menu.swift", line: 3)
}

/// A sink that keeps what it is given.
struct LogBook {
    private let kept = Locked<[LogEntry]>([])

    var sink: LogSink { LogSink { [kept] entry in kept.withLock { $0.append(entry) } } }
    var entries: [LogEntry] { kept.withLock { $0 } }
    var text: String { entries.map(\.text).joined(separator: "\n") }

    /// The lines without their numbers, durations and call sites.
    var headlines: [String] {
        text.split(separator: "\n").map { String($0.split(separator: "  #")[0]) }
    }
}
