import Foundation
import Sluice
import Testing

/// Random programs of sends, replacements and subscriptions, run by a store and by a naive model of the two queues.
struct QueueModelTests {
    static let seeds: Range<UInt64> =
        0..<(ProcessInfo.processInfo.environment["SLUICE_STRESS"] == nil ? 300 : 20_000)

    @Test func `A store does what a naive model of the two queues does`() async {
        var steps = 0
        for seed in Self.seeds {
            let model = NaiveQueues(Program(seed: seed))
            model.program.play(on: model)
            let actual = await StoreRunner().trace(seed: seed)
            steps += actual.count
            let difference = zip(actual + ["end"], model.program.trace + ["end"]).first { $0 != $1 }
            guard let difference else { continue }
            Issue.record("Seed \(seed): the store did \(difference.0), and the model \(difference.1).")
            return
        }
        #expect(steps > Self.seeds.count * 100)
    }
}

/// One of three types of event or action, with a number to tell it from all others.
private struct Message {
    let isEvent: Bool
    let type: Int
    let number: Int
}

/// What a program can do to a store or to the model.
private protocol Machine: AnyObject {
    var sums: Sums { get }
    func send(_ message: Message)
    /// Returns the way to cancel. With no field, it hears of every action.
    func subscribe(to field: Int?, _ observer: @escaping (String) -> Void) -> () -> Void
}

/// Actions of type 0 change the first field, of type 1 the second, and of type 2 both.
private struct Sums {
    var first = 0
    var second = 0

    static var fields: [WritableKeyPath<Sums, Int> & Sendable] { [\.first, \.second] }

    /// It depends on the order of the actions, and often changes nothing.
    static func mix(_ sum: inout Int, _ number: Int) { sum = (sum * 2 + number) % 3 }

    var text: String { "\(first) \(second)" }
}

/// Makes its choices as it goes, so two machines get the same program for as long as they behave the same.
private final class Program {
    /// The type that each middleware takes, or nil for all.
    private(set) var stages: [(isEvent: Bool, type: Int?)] = []
    private(set) var trace: [String] = []
    private var random: SplitMix
    private var messagesMade = 0
    private var allowance = 0
    private var cancellers: [() -> Void] = []

    init(seed: UInt64) {
        random = SplitMix(seed: seed)
        stages = (0..<pick(7)).map { _ in (pick(2) == 0, pick(2) == 0 ? nil : pick(3)) }
    }

    func play(on machine: some Machine) {
        for _ in 0..<25 {
            allowance = 12
            act(on: machine)
            trace.append("returned with \(machine.sums.text)")
        }
        for cancel in cancellers { cancel() }
        cancellers = []
    }

    func handle(_ message: Message, in stage: Int, on machine: some Machine, next: (Message) -> Void) {
        trace.append("stage \(stage) got \(message.number) at \(machine.sums.text)")
        if pick(2) == 0 { act(on: machine) }
        switch pick(8) {
        case 0: break
        case 1: next(makeMessage(isEvent: message.isEvent))
        case 2: [message, makeMessage(isEvent: message.isEvent)].forEach(next)
        default: next(message)
        }
        if pick(4) == 0 { act(on: machine) }
        trace.append("stage \(stage) left \(message.number) at \(machine.sums.text)")
    }

    private func act(on machine: some Machine) {
        guard allowance > 0 else { return }
        allowance -= 1
        switch pick(8) {
        case 0: subscribe(to: machine)
        case 1: if !cancellers.isEmpty { cancellers.remove(at: pick(cancellers.count))() }
        default: machine.send(makeMessage(isEvent: pick(3) == 0))
        }
    }

    private func subscribe(to machine: some Machine) {
        let name = trace.count
        let cancel = machine.subscribe(to: pick(3) == 0 ? nil : pick(2)) { [unowned machine, self] value in
            trace.append("subscriber \(name) saw \(value)")
            if pick(3) == 0 { act(on: machine) }
        }
        cancellers.append(cancel)
    }

    private func makeMessage(isEvent: Bool) -> Message {
        messagesMade += 1
        return Message(isEvent: isEvent, type: pick(3), number: messagesMade)
    }

    private func pick(_ count: Int) -> Int { Int(random.next() % UInt64(count)) }
}

/// The promises of order, written as plainly as possible.
private final class NaiveQueues: Machine {
    let program: Program
    private(set) var sums = Sums()
    private var events: [Message] = []
    private var actions: [Message] = []
    private var subscribers: [() -> Void] = []
    private var isBusy = false

    init(_ program: Program) { self.program = program }

    func send(_ message: Message) {
        thenEmptyTheQueues { if message.isEvent { events.append(message) } else { actions.append(message) } }
    }

    func subscribe(to field: Int?, _ observer: @escaping (String) -> Void) -> () -> Void {
        var (last, isCancelled) = ("", false)
        let notify = { [unowned self] in
            let value = field.map { "\(sums[keyPath: Sums.fields[$0]])" } ?? sums.text
            guard !isCancelled, field == nil || value != last else { return }
            last = value
            observer(value)
        }
        subscribers.append(notify)
        thenEmptyTheQueues(notify)
        return { isCancelled = true }
    }

    private func thenEmptyTheQueues(_ work: () -> Void) {
        if isBusy { return work() }
        isBusy = true
        work()
        while !(actions.isEmpty && events.isEmpty) {
            pass(actions.isEmpty ? events.removeFirst() : actions.removeFirst(), to: 0)
        }
        isBusy = false
    }

    private func pass(_ message: Message, to index: Int) {
        guard index < program.stages.count else { return message.isEvent ? () : reduce(message) }
        let stage = program.stages[index]
        guard stage.isEvent == message.isEvent, stage.type ?? message.type == message.type else {
            return pass(message, to: index + 1)
        }
        program.handle(message, in: index, on: self) { pass($0, to: index + 1) }
    }

    private func reduce(_ action: Message) {
        if action.type != 1 { Sums.mix(&sums.first, action.number) }
        if action.type != 0 { Sums.mix(&sums.second, action.number) }
        for notify in subscribers { notify() }
    }
}

private protocol Numbered: EventProtocol, ActionProtocol {
    static var type: Int { get }
    var number: Int { get }
}

private struct Zero: Numbered {
    static let type = 0
    let number: Int
}

private struct One: Numbered {
    static let type = 1
    let number: Int
}

private struct Two: Numbered {
    static let type = 2
    let number: Int
}

extension Message {
    init(_ value: Any, isEvent: Bool) {
        let value = value as! any Numbered
        self.init(isEvent: isEvent, type: Swift.type(of: value).type, number: value.number)
    }

    var value: any Numbered {
        switch type {
        case 0: Zero(number: number)
        case 1: One(number: number)
        default: Two(number: number)
        }
    }
}

private actor StoreRunner {
    func trace(seed: UInt64) -> [String] {
        let program = Program(seed: seed)
        program.play(on: StoreMachine(program, on: self))
        return program.trace
    }
}

private final class StoreMachine: Machine {
    typealias Handler = (Message, (Message) -> Void) -> Void

    private struct Events<Handled>: EventMiddleware {
        let handler: Handler

        func handle(event: Handled, context: MiddlewareContext<Sums>, next: NextEvent) {
            handler(Message(event, isEvent: true)) { next($0.value) }
        }
    }

    private struct Actions<Handled>: ActionMiddleware {
        let handler: Handler

        func handle(action: Handled, context: MiddlewareContext<Sums>, next: NextAction) {
            handler(Message(action, isEvent: false)) { next($0.value) }
        }
    }

    private var store: Store<Sums>?

    init(_ program: Program, on actor: isolated any Actor) {
        let pipeline = Pipeline<Sums> {
            for (index, stage) in program.stages.enumerated() {
                Self.middleware(for: stage) { [unowned self] in
                    program.handle($0, in: index, on: self, next: $1)
                }
            }
        }
        let reducer = Reducer<Sums>.all {
            Self.mixing(Zero.self).lift(\.first)
            Self.mixing(One.self).lift(\.second)
            for field in Sums.fields { Self.mixing(Two.self).lift(field) }
        }
        store = Store(initialState: Sums(), reducer: reducer, middleware: pipeline, on: actor)
        store?.onIssue = { _ in }
    }

    var sums: Sums { store?.state ?? Sums() }

    func send(_ message: Message) {
        if message.isEvent { store?.dispatch(message.value) } else { store?.trigger(message.value) }
    }

    func subscribe(to field: Int?, _ observer: @escaping (String) -> Void) -> () -> Void {
        let subscription =
            if let field {
                store?.subscribe(to: Sums.fields[field]) { observer("\($0)") }
            } else {
                store?.subscribe { observer($0.text) }
            }
        return { subscription?.cancel() }
    }

    private static func mixing<Action: Numbered>(_: Action.Type) -> Reducer<Int> {
        Reducer { (sum, action: Action) in Sums.mix(&sum, action.number) }
    }

    @PipelineBuilder<Sums>
    private static func middleware(for stage: (isEvent: Bool, type: Int?), _ handler: @escaping Handler)
        -> Pipeline<Sums>
    {
        switch stage {
        case (true, 0): Events<Zero>(handler: handler)
        case (true, 1): Events<One>(handler: handler)
        case (true, 2): Events<Two>(handler: handler)
        case (true, _): Events<any EventProtocol>(handler: handler)
        case (false, 0): Actions<Zero>(handler: handler)
        case (false, 1): Actions<One>(handler: handler)
        case (false, 2): Actions<Two>(handler: handler)
        case (false, _): Actions<any ActionProtocol>(handler: handler)
        }
    }
}
