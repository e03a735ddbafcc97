import Sluice

struct Counter { var count = 0 }

enum CounterEvent: EventProtocol { case didTapPlus }

enum CounterAction: ActionProtocol { case increase }
