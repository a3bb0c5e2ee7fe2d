//! The spectator screen, and what is fit for it.

use super::story::Bulletin;
use super::{Direction, TownClock};
use crate::ids::{FigurineId, PlayerId, ReleaseId};
use crate::narrator::{OutgoingText, TextKind};
use crate::rules::{Cause, Game, GameEvent, Happening, Profile, has_contact_details, is_rude};
use crate::run::{Input, Outcome};
use crate::sms;
use crate::time::{GameTime, TimeOfDay};
use crate::town::CodeWord;
use crate::town::parser::{Noun, fold, mentions};

calls! {
    /// What the spectator screen shows.
    Spectators may Get "/screen" GetScreen {} -> Screen;
    /// The lines that wait for an operator, and the latest of the others, as far as `up_to`.
    Operators may Get "/screen/lines" GetModeration { up_to: Option<u64> } -> Moderation;
    /// Let a line be shown, or take it off at once.
    Operators may Post "/screen/lines" Moderate { line: u64, show: bool } -> ();
    /// Have every line wait for an operator, or only flagged ones.
    Operators may Post "/screen/approval" ApproveFirst { everything: bool } -> ();
}

data! {
    pub struct Screen {
        pub town: String,
        pub release: ReleaseId,
        pub clock: TownClock,
        pub bulletin: Bulletin,
        /// It takes the place of the lines.
        pub stage: Option<super::stage::StageView>,
        /// The address of the map as it stands, for a town whose map changes.
        pub map: Option<String>,
        /// Oldest first.
        pub lines: Vec<(u64, ScreenLine)>,
    }

    pub struct ScreenLine {
        pub player: PlayerId,
        pub name: String,
        pub model: Option<FigurineId>,
        pub direction: Direction,
        pub time: TimeOfDay,
        pub text: String,
    }

    pub struct Moderation {
        pub approves_everything: bool,
        /// Newest first.
        pub lines: Vec<(u64, ScreenLine, Clearance)>,
        /// How many have come after `up_to`.
        pub newer: u64,
    }

    #[derive(Copy, Eq, Hash)]
    pub enum Clearance {
        /// It is shown, unless everything waits for approval.
        Unflagged,
        Flagged,
        Approved,
        Hidden,
    }
}

impl ScreenLine {
    /// Those of a step's texts that may be shown in a public room, the last first.
    pub fn of<'a>(
        game: &'a Game,
        input: &'a Input,
        outcome: &'a Outcome,
    ) -> impl Iterator<Item = (Self, Clearance)> + 'a {
        let sent = outcome.texts.iter().rev().filter_map(|text| Self::sent(game, text));
        sent.chain(std::iter::once_with(|| Self::received(game, input, outcome)).flatten())
    }

    /// Only a command that was carried out: never a plea, a report, or words that meant nothing.
    fn received(game: &Game, input: &Input, outcome: &Outcome) -> Option<(Self, Clearance)> {
        use Happening::{
            Arrived, Asked, DilemmaAnswered, Dropped, Found, Gave, Greeted, Looked, LookedAt,
            PickedUp, Said, SetOff, Used,
        };
        let Input::Text { player, text, .. } = input else { return None };
        let is_own =
            |it: &&GameEvent| it.cause == Cause::Text(*player) && it.player == Some(*player);
        let mut events = outcome.events.iter().filter(is_own);
        let event = events.clone().next_back()?;
        let is_private = |it: &GameEvent| it.what.is_private() || it.what.is_slip();
        let is_play = !events.clone().any(is_private)
            && events.any(|it| {
                matches!(
                    it.what,
                    SetOff { .. }
                        | Arrived(_)
                        | Said { .. }
                        | Found { .. }
                        | Looked
                        | PickedUp { .. }
                        | Dropped { .. }
                        | Used { .. }
                        | DilemmaAnswered { .. }
                        | Greeted { .. }
                        | Asked { .. }
                        | Gave { .. }
                        | LookedAt(_)
                )
            });
        // A signature or a quotation is not for the room.
        let text = sms::tidy(&game.lexicon().own_words(text).ok()?);
        let names_the_unwilling = || {
            let found = outcome.events.iter().filter_map(|it| match it.what {
                Found { other }
                | Gave { to: Noun::Player(other), .. }
                | LookedAt(Noun::Player(other)) => Some(other),
                _ => None,
            });
            let named = mentions(&text, |key| game.player_keyed(key)).into_iter().map(|it| it.1);
            found.chain(named).any(|other| willing(game, other).is_none())
        };
        let words = fold(&text);
        let spoils = |it: &CodeWord| {
            Some(fold(&it.word))
                .filter(|it| !it.is_empty())
                .is_some_and(|it| words.windows(it.len()).any(|run| run == it))
        };
        (is_play
            && !game.release().town.code_words.iter().any(spoils)
            && !has_contact_details(&text)
            && !names_the_unwilling())
        .then_some(())?;
        Self::new(game, *player, Direction::In, event.game, &text, &[&text])
    }

    /// Speech is shown as it is said, so not again as it is heard.
    fn sent(game: &Game, text: &OutgoingText) -> Option<(Self, Clearance)> {
        let is_of_story = matches!(
            text.kind,
            TextKind::Reply
                | TextKind::News
                | TextKind::Opening
                | TextKind::Closing
                | TextKind::Ending
        );
        (is_of_story && !text.tells_of_slip && !text.is_secret).then_some(())?;
        let quotes = text.prose.quotes().iter().map(|quote| {
            let author = willing(game, quote.author)?;
            let words = text.prose.as_str().get(quote.bytes.clone())?;
            let is_public = |it: &&String| it.to_lowercase() == words.to_lowercase();
            let public = [&author.nickname, &author.spelling, &author.description];
            public.iter().any(is_public).then_some(words)
        });
        let quotes = quotes.collect::<Option<Vec<_>>>()?;
        Self::new(game, text.player, Direction::Out, text.game, text.prose.as_str(), &quotes)
    }

    fn new(
        game: &Game,
        player: PlayerId,
        direction: Direction,
        time: GameTime,
        text: &str,
        written: &[&str],
    ) -> Option<(Self, Clearance)> {
        let profile = willing(game, player)?;
        let lexicon = game.release().lexicon();
        let is_doubtful = |words: &&str| {
            is_rude(words) || (*words != profile.nickname && lexicon.may_hold_an_address(words))
        };
        let is_flagged = written.iter().chain([&&*profile.nickname]).any(is_doubtful);
        let clearance = if is_flagged { Clearance::Flagged } else { Clearance::Unflagged };
        let name = profile.nickname.clone();
        let model = profile.figurine.clone();
        let time = game.release().day().face(time);
        Some((Self { player, name, model, direction, time, text: text.to_owned() }, clearance))
    }
}

fn willing(game: &Game, player: PlayerId) -> Option<&Profile> {
    game.player(player).filter(|it| it.profile.consent.screen && !it.is_muted).map(|it| &it.profile)
}
