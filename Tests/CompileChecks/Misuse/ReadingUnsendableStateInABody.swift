import Sluice

struct ReadingUnsendableStateInABody: SideEffectProducer {
    final class Draft { var text = "" }

    func execute(getState: GetState<Draft>) -> ActionStream {
        #if MISUSE
        // Expected: Sendable
        return .run { _ in print(getState().text) }
        #else
        let text = getState().text
        return .run { _ in print(text) }
        #endif
    }
}
