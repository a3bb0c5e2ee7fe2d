//! Votes: one each, which can be changed until the close.

use super::state::{Announcement, Poll};
use super::{Game, Happening, TimerKind, qualities};
use crate::ids::{PlayerId, VoteId};
use crate::town::{Facts, Letter, Level, Vote};

impl Game {
    /// None until the vote has opened.
    pub fn poll(&self, vote: &VoteId) -> Option<Poll> {
        self.world.story.polls.get(vote).copied()
    }

    /// Whether it may be for anyone, as the town now stands.
    pub(crate) fn may_be_put(&self, vote: &Vote) -> bool {
        let is_personal = |fact: &_| self.release.town.is_of_one_player(fact);
        vote.condition.as_ref().is_none_or(|it| it.may_hold(&self.for_town(), is_personal))
    }

    /// Those that are open, and in which the player has a vote.
    pub(crate) fn votes_for(&self, player: PlayerId) -> impl Iterator<Item = &Vote> {
        self.release.town.votes.iter().filter(move |vote| {
            self.poll(&vote.id).is_some_and(|poll| !poll.is_closed)
                && self.for_player(player).allow(&vote.condition)
        })
    }

    /// The open vote that was the last question put to the player, which a letter alone answers.
    pub(crate) fn ballot(&self, player: PlayerId) -> Option<&Vote> {
        let asked = self.players[player].ballot.as_ref()?;
        self.votes_for(player).find(|vote| vote.id == *asked)
    }

    /// An open vote that has been put to the player, and that they have not cast.
    pub fn uncast_vote(&self, player: PlayerId) -> Option<&Vote> {
        let past = &self.players[player].past;
        self.votes_for(player).find(|vote| past.votes.get(&vote.id) == Some(&None))
    }
}

pub(super) fn keep_time(game: &mut Game) {
    let release = game.release.clone();
    for vote in &release.town.votes {
        let (opens, closes) = release.day().range(vote.from, vote.to).into_inner();
        let is_over = game.game_time() >= closes || game.has_ended();
        match game.poll(&vote.id) {
            Some(Poll { is_closed: true, .. }) => {}
            poll if is_over => close(game, vote, poll.unwrap_or_default()),
            None if game.game_time() >= opens => {
                game.world.story.polls.insert(vote.id.clone(), Poll::default());
                let sizes =
                    Some(game.team_sizes()).filter(|it| !it.is_empty() && game.may_be_put(vote));
                game.world.story.sizes.extend(sizes);
                game.world.story.announcements.push_back(Announcement::Vote);
                game.announce(Happening::VoteOpened { vote: vote.id.clone() });
            }
            _ => {}
        }
    }
}

fn close(game: &mut Game, vote: &Vote, poll: Poll) {
    game.world.story.polls.insert(vote.id.clone(), Poll { is_closed: true, ..poll });
    game.announce(Happening::VoteClosed { vote: vote.id.clone(), counts: poll.counts });
    if let Some((quality, word)) = vote.quality.as_ref().zip(vote.result(poll.counts)) {
        qualities::set(game, None, quality, &Level::word(word));
    }
}

/// Other questions wait for as long as a dilemma's answer would be waited for.
pub(super) fn put(game: &mut Game, player: PlayerId, vote: VoteId) {
    let record = game.players.edit(player);
    record.past.votes.entry(vote.clone()).or_default();
    if record.dilemma.is_none() {
        record.ballot = Some(vote.clone());
        record.texting.recall.choices.clear();
        game.start_timer(player, TimerKind::Dilemma, game.tuning().delays.dilemma);
    }
    game.emit(player, Happening::VoteAsked { vote });
}

pub(super) fn cast(game: &mut Game, player: PlayerId, vote: VoteId, letter: Letter) {
    let before = game.players.edit(player).past.votes.insert(vote.clone(), Some(letter)).flatten();
    let counts = &mut game.world.story.polls.entry(vote.clone()).or_default().counts;
    if let Some(before) = before {
        counts[before as usize] = counts[before as usize].saturating_sub(1);
    }
    counts[letter as usize] += 1;
    stop_waiting(game, player);
    let release = game.release.clone();
    let option = release.vote(&vote).and_then(|it| it.option(letter));
    game.emit(player, Happening::Voted { vote, letter });
    option.inspect(|it| qualities::change(game, Some(player), &it.changes));
}

/// Lets other questions come. The player can still vote.
pub(super) fn stop_waiting(game: &mut Game, player: PlayerId) {
    if game.players[player].dilemma.is_none() {
        game.stop_timer(player, TimerKind::Dilemma);
    }
}
