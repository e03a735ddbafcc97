import Sluice

/// The page about one film.
package struct MovieDetails: Identifiable, Equatable, Codable, Sendable {
    package enum Content: Equatable, Codable, Sendable {
        case loading
        case loaded(Credits)
        case failed(reason: String)
    }

    package let movie: Movie
    package var content = Content.loading

    package var id: Movie.ID { movie.id }

    package init(movie: Movie) {
        self.movie = movie
    }
}

/// The list answers these, since it owns the marks and the page.
package enum MovieDetailsEvent: EventProtocol {
    case didTapWatchToggle
    case didTapBack
}

package enum MovieDetailsAction: ActionProtocol, Equatable, Codable {
    case setContent(MovieDetails.Content)
}

extension MovieDetails {
    package static let reducer = Reducer<MovieDetails> { (details, action: MovieDetailsAction) in
        switch action {
        case .setContent(let content): details.content = content
        }
    }

    /// Loads the credits when the page opens. A reply for a page that has closed never arrives.
    package static func middleware(service: any MovieService) -> Pipeline<MovieDetails> {
        .onStart { context in
            let id = context.state.id
            let load = ActionStream.run { send in
                await send(MovieDetailsAction.setContent(.loaded(try await service.credits(of: id))))
            }
            context.run(load.catch { MovieDetailsAction.setContent(.failed(reason: "\($0)")) })
        }
    }
}
