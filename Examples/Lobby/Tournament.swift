import Foundation
import Sluice
import SluicePlugins

/// Many rooms, played at once by one thread for each player.
package struct Tournament: Sendable {
    /// One figure, as it was counted and as it must be.
    package struct Total {
        package let name: String
        package let counted: Int
        package let expected: Int
    }

    let rooms: Int
    let players: Int
    let turns: Int
    let rounds: Int

    package init(rooms: Int, players: Int, turns: Int, rounds: Int) {
        (self.rooms, self.players, self.turns, self.rounds) = (rooms, players, turns, rounds)
    }

    package func play() async -> [Total] {
        let metrics = StoreMetrics()
        let lobby = (0..<rooms).map { _ in Room(rounds: rounds, metrics: metrics) }
        var inboxes: [StoreInbox] = []
        for room in lobby { inboxes.append(await room.inbox) }

        await withDiscardingTaskGroup { [inboxes] group in
            for player in 0..<players {
                group.addTask { await play(as: player, in: inboxes) }
            }
        }
        var games: [Game] = []
        for (room, inbox) in zip(lobby, inboxes) {
            // An inbox keeps its order, so when this has been handled, everything before it has. It changes nothing.
            await inbox.dispatchAndWait(PlayerEvent.didJoin(player: 0))
            games.append(await room.result())
        }
        return totals(of: games, metrics.snapshot)
    }

    private func play(as player: Int, in inboxes: [StoreInbox]) async {
        await withCheckedContinuation { done in
            Thread.detachNewThread {
                for inbox in inboxes { inbox.dispatch(PlayerEvent.didJoin(player: player)) }
                for turn in 1...turns {
                    for inbox in inboxes {
                        inbox.dispatch(PlayerEvent.didScore(player: player, points: turn))
                    }
                }
                done.resume()
            }
        }
    }

    private func totals(of games: [Game], _ metrics: MetricsSnapshot) -> [Total] {
        let seats = rooms * players
        let scores = games.flatMap(\.scores.values)
        return [
            Total(name: "players seated", counted: scores.count, expected: seats),
            Total(
                name: "points scored", counted: scores.reduce(0, +), expected: seats * turns * (turns + 1) / 2
            ),
            Total(
                name: "rounds played", counted: games.reduce(0) { $0 + rounds - $1.roundsLeft },
                expected: rooms * rounds),
            Total(
                name: "events in the metrics", counted: metrics.events["PlayerEvent"]?.handled ?? 0,
                expected: seats * (1 + turns) + rooms),
            Total(
                name: "actions in the metrics", counted: metrics.actions["GameAction"]?.handled ?? 0,
                expected: seats * (1 + turns) + rooms * rounds),
        ]
    }
}
