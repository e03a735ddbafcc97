import Sluice

/// An effect that is under way until it is cancelled. The test replies in its name, however late.
@MainActor struct OpenRequest {
    let reply: Send
    let handle: EffectHandle

    init<State>(in context: MiddlewareContext<State>, policy: (ActionStream) -> ActionStream = { $0 }) async {
        var handle: EffectHandle?
        reply = await withCheckedContinuation { started in
            let body = ActionStream.run { send in
                started.resume(returning: send)
                let (silence, source) = AsyncStream.makeStream(of: Void.self)
                for await _ in silence {}
                source.finish()
            }
            handle = context.run(policy(body))
        }
        self.handle = handle!
    }

    var isRunning: Bool { handle.isRunning }
}
