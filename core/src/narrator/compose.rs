//! Packing a player's pending news into as few texts as will hold it. News is never cut.

use super::mind::{Draft, Gist, News, Receipt, Topic};
use super::{Narrator, OutgoingText, TextKind, filler};
use crate::ids::PlayerId;
use crate::rules::Game;
use crate::town::Grammar;

/// The news of one text.
struct Packet {
    draft: Draft,
    news: Vec<News>,
}

impl Narrator {
    /// Sends all that is pending for a player, in the order in which it happened.
    pub fn flush(&mut self, game: &Game, player: PlayerId) -> Vec<OutgoingText> {
        self.set_due(player, None);
        if !self.has_pending(player) {
            return Vec::new();
        }
        let mind = self.minds.edit(player);
        mind.last_text = Some(game.now());
        let pending = std::mem::take(&mut mind.pending);
        let all_topics: Vec<Topic> = pending.iter().map(|news| news.topic).collect();
        let grammar = &game.edition_for(player).grammar;
        let packets = pack(pending, grammar, game.tuning().limits.speech_segments);

        // Filler is about the present, so it goes only where no later news has changed the scene.
        let last_move =
            packets.iter().rposition(|it| it.news.iter().any(|news| news.topic.changes_scene()));
        let last =
            packets.iter().rposition(|it| it.news.iter().any(|news| news.topic != Topic::Bare));
        let texts = packets.into_iter().enumerate().map(|(position, packet)| {
            let own: Vec<Topic> = packet.news.iter().map(|news| news.topic).collect();
            let topics = match position {
                _ if Some(position) == last => &all_topics[..],
                _ if Some(position) == last_move && own.contains(&Topic::Arrival) => {
                    &[Topic::EarlierArrival]
                }
                _ if own.iter().all(|&topic| topic == Topic::Bare) => &[],
                _ => &[Topic::Earlier],
            };
            self.send(game, player, packet, topics)
        });
        texts.collect()
    }

    fn send(
        &mut self,
        game: &Game,
        player: PlayerId,
        packet: Packet,
        topics: &[Topic],
    ) -> OutgoingText {
        let news = packet.news;
        let id = self.last_text.advance();
        let space = &game.edition_for(player).grammar.space;
        let mut before = Draft::default();
        let mut question = Draft::default();
        for (position, it) in news.iter().enumerate() {
            let is_repeated = it.topic == Topic::Update
                && !game.release().town.is_classic()
                && news[..position].last().is_some_and(|last| last.draft.prose == it.draft.prose);
            if is_repeated {
                continue;
            }
            let ends_with_question = it.topic == Topic::Question && position + 1 == news.len();
            if ends_with_question { &mut question } else { &mut before }
                .continue_with(space, &it.draft);
        }
        let mind = self.minds.edit(player);
        let filled = filler::fill(game, player, mind, id, before, &question, topics);
        // An epilogue that shares a text with other news must still pass a spent budget.
        let kinds = news.iter().map(|it| it.kind);
        let kind = kinds.min_by_key(|it| (!it.keeps(), *it)).unwrap_or(TextKind::News);
        let gist = Gist::of(&news, space);
        OutgoingText {
            id,
            player,
            wall: game.now(),
            game: game.game_time(),
            kind,
            prominence: news.iter().map(|it| it.prominence).max().unwrap_or_default(),
            is_secret: filled.is_secret,
            prose: filled.prose,
            news_segments: packet.draft.prose.segments(),
            events: news.iter().map(|it| it.event).collect(),
            tells_of_slip: news.iter().any(|it| it.is_slip),
            asks: news.iter().rev().find_map(|it| it.asks.clone()),
            scene: game.spot(player).filter(|_| topics.contains(&Topic::Arrival)).cloned(),
            receipt: Receipt { taught: filled.teaches, gist },
        }
    }
}

fn pack(pending: Vec<News>, grammar: &Grammar, speech_segments: u32) -> Vec<Packet> {
    let mut packets: Vec<Packet> = Vec::new();
    for news in pending {
        if let Some(packet) = packets.last_mut() {
            let joined = packet.draft.clone().followed_by(&grammar.space, &news.draft);
            // Gathered speech may make a longer text, if that costs no more than sending it apart.
            let is_speech =
                news.speaker.is_some() && packet.news.iter().any(|it| it.speaker.is_some());
            let apart = packet.draft.prose.segments() + news.draft.prose.segments();
            let room = if is_speech { speech_segments.min(apart) } else { 0 };
            // A person's words to a player are not run together with the game's.
            let is_from_staff =
                [&news].into_iter().chain(&packet.news).any(|it| it.kind.is_from_staff());
            if !is_from_staff && joined.prose.segments() <= room.max(grammar.segments) {
                packet.draft = joined;
                packet.news.push(news);
                continue;
            }
        }
        packets.push(Packet { draft: news.draft.clone(), news: vec![news] });
    }
    packets
}
