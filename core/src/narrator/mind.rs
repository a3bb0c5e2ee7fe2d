//! What a player has been told, and what they have yet to be.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::{Narrator, Prominence, Prose, Quote, TextKind};
use crate::ids::{
    AsideId, CharacterId, DescriptionId, DestinationId, DilemmaId, EventId, MissionId, PlayerId,
    ThingId,
};
use crate::rules::{Erasure, Game, Happening, Health, is_default};
use crate::time::{LocalDay, WallTime};
use crate::town::{Keyword, Side};

/// After this many other faces, a player is described in full again.
const MOST_FACES: usize = 40;
/// Of the turning points and the ends of missions that one player has missed.
const MOST_KEPT: usize = 12;
/// Asides belong to their hours, so older ones need not be remembered.
const MOST_ASIDES: usize = 16;
/// No budget holds these back, so a phone that is stuck in a loop must not get more in a day.
const MOST_SAFETY_REPLIES: u8 = 5;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    /// News that waits for its text, oldest first.
    pub(super) pending: Vec<News>,
    /// When it is to be sent, unless it waits for the player to wake or the game to open.
    pub(super) due: Option<WallTime>,
    pub(super) notices: Vec<Notice>,
    pub(super) told: Told,
    pub(super) missed: Missed,
    /// How many of their commands have had a reply.
    pub(super) replies: u32,
    /// On their latest day, the replies to each of HELP, REPORT and BLOCK.
    safety_replies: Option<(LocalDay, [u8; 3])>,
    pub(super) last_text: Option<WallTime>,
    known: BTreeSet<Known>,
    faces: VecDeque<(PlayerId, u32)>,
    pub(super) asides: VecDeque<AsideId>,
}

/// What is described in full only once.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Known {
    Place(DestinationId),
    Thing(ThingId),
    /// A player, and the version of their looks.
    Face(PlayerId, u32),
    Scenery {
        at: DestinationId,
        side: Side,
        description: DescriptionId,
        in_full: bool,
    },
}

/// Words for one reader, and what they would learn from them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Draft {
    pub prose: Prose,
    pub teaches: Vec<Known>,
    /// Whether it may show how the reader voted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct News {
    pub event: EventId,
    pub draft: Draft,
    pub topic: Topic,
    pub kind: TextKind,
    /// Whose speech it is.
    pub speaker: Option<PlayerId>,
    pub asks: Option<DilemmaId>,
    pub is_slip: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub prominence: Prominence,
    /// What a reader who misses it must be told later.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to_keep: Option<Prose>,
}

/// What news is about, which decides its filler.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// UPDATE and waking. Their news is where the player is.
    Update,
    Arrival,
    /// An arrival with more texts to follow, whose news its filler must not give away.
    EarlierArrival,
    /// Any other news that has more texts to follow.
    Earlier,
    Speech,
    Things,
    Find,
    Go,
    Collapse,
    Opening,
    /// The start of a mission or a turn in it, which needs no reminder.
    Mission,
    /// A dilemma. It ends its text, so that no filler reads as part of its last answer.
    Question,
    /// What the player missed.
    Recap,
    /// A character's words, after which there is no need to say that they are here.
    Conversation,
    /// What to text, after which a lesson would be one too many.
    Guidance,
    Other,
    /// What stands outside the story takes no filler.
    Bare,
}

/// What a player saw someone do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Notice {
    pub who: PlayerId,
    pub seen: Seen,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Seen {
    Arriving,
    Leaving,
    LeavingTown,
    Resting,
    Waking,
    PickingUp(ThingId),
    Dropping(ThingId),
    Collapsing,
    Recovering,
    /// The reader's own thing, as they collapsed.
    LettingGo(ThingId),
}

/// The situation as the player last heard it. Filler that would only repeat this is left out.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Told {
    pub place: bool,
    pub company: Option<BTreeSet<PlayerId>>,
    pub things: BTreeSet<ThingId>,
    pub characters: BTreeSet<CharacterId>,
    /// Whether they have had the place described since they came.
    pub scenery: bool,
    /// The commands that they have been taught here.
    pub lessons: BTreeSet<Keyword>,
    pub health: Option<Health>,
    pub held: Option<ThingId>,
    pub mission: Option<MissionId>,
}

/// The texts that a player never got, for their next recap.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Missed {
    pub count: u32,
    pub last: Option<Gist>,
    /// What must be told however much else is missed, oldest first.
    pub kept: Vec<Prose>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Gist {
    pub prose: Prose,
    is_of_mission: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    is_kept: bool,
}

/// What the game takes a player to know once they have had a text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub(super) taught: Vec<Known>,
    pub(super) gist: Option<Gist>,
}

impl Receipt {
    pub fn forget(&mut self, erasure: &Erasure) {
        self.gist.iter_mut().for_each(|gist| gist.prose.forget(erasure, TextKind::News));
    }

    /// The descriptions of destinations that the text gave.
    pub fn descriptions(&self) -> impl Iterator<Item = (&DestinationId, &DescriptionId)> {
        self.taught.iter().filter_map(|known| match known {
            Known::Scenery { at, description, .. } => Some((at, description)),
            _ => None,
        })
    }
}

impl Draft {
    pub fn append(&mut self, other: &Self) {
        self.prose.append(&other.prose);
        self.teaches.extend_from_slice(&other.teaches);
        self.is_secret |= other.is_secret;
    }

    pub fn into_text(self) -> String {
        self.prose.as_str().to_owned()
    }

    /// In characters.
    pub fn length(&self) -> usize {
        self.prose.as_str().chars().count()
    }

    /// Adds a sentence.
    pub fn continue_with(&mut self, space: &str, other: &Self) {
        if !self.prose.is_empty() && !other.prose.is_empty() {
            self.prose.push(space);
        }
        self.append(other);
    }

    pub fn followed_by(mut self, space: &str, other: &Self) -> Self {
        self.continue_with(space, other);
        self
    }
}

impl From<Prose> for Draft {
    fn from(prose: Prose) -> Self {
        Self { prose, ..Self::default() }
    }
}

impl News {
    /// What a recap may quote of it. Speech, questions and whereabouts are of no use later.
    pub fn gist(&self) -> Option<Gist> {
        if let Some(prose) = self.to_keep.clone() {
            return Some(Gist { prose, is_of_mission: false, is_kept: true });
        }
        let is_story =
            matches!(self.topic, Topic::Mission | Topic::Things | Topic::Collapse | Topic::Other);
        (is_story && self.kind == TextKind::News && !self.draft.is_secret).then(|| Gist {
            prose: self.draft.prose.clone(),
            is_of_mission: self.topic == Topic::Mission,
            is_kept: false,
        })
    }
}

impl Gist {
    /// Whether it is worth more than a day's opening words.
    pub fn matters(&self) -> bool {
        self.is_kept || self.is_of_mission
    }

    /// Of all the news in one text.
    pub fn of(news: &[News], space: &str) -> Option<Self> {
        news.iter().filter_map(News::gist).reduce(|mut earlier, later| {
            if earlier.is_kept && later.is_kept {
                earlier.prose.push(space);
                earlier.prose.append(&later.prose);
            }
            if earlier.is_kept { earlier } else { later }
        })
    }
}

impl Missed {
    /// The last of it has been told, with the count. Anything else that is kept waits for their return.
    /// Gives it, if it must be told again should that text be lost too.
    pub fn settle(&mut self) -> Option<Prose> {
        let told = self.last.take().map(|it| it.prose);
        self.count = 0;
        self.kept.pop_if(|it| Some(&*it) == told.as_ref())
    }

    pub fn add(&mut self, gist: Option<Gist>) {
        self.count = self.count.saturating_add(1);
        if let Some(Gist { prose, is_kept: true, .. }) = &gist {
            self.kept.push(prose.clone());
            self.kept.drain(..self.kept.len().saturating_sub(MOST_KEPT));
        }
        // The latest is kept, but nothing else displaces word of a mission or a turning point.
        let all = self.last.take().into_iter().chain(gist);
        self.last = all.max_by_key(|gist| (gist.is_kept, gist.is_of_mission));
    }
}

impl Mind {
    /// Counts a reply to HELP, REPORT or BLOCK, and says whether it may go. Each has its own count,
    /// so that asking for help never uses up the answer to a report.
    pub(super) fn allows_safety_reply(&mut self, to: &Happening, today: LocalDay) -> bool {
        self.safety_replies.take_if(|(day, _)| *day != today);
        let (_, [help, report, block]) = self.safety_replies.get_or_insert((today, [0; 3]));
        let count = match to {
            Happening::HelpAsked { .. } => help,
            Happening::Reported { .. } => report,
            _ => block,
        };
        *count = count.saturating_add(1);
        *count <= MOST_SAFETY_REPLIES
    }

    pub(super) fn knows(&self, known: &Known) -> bool {
        match *known {
            Known::Face(player, looks) => self.faces.contains(&(player, looks)),
            _ => self.known.contains(known),
        }
    }

    pub(super) fn learn(&mut self, lessons: &[Known]) {
        for known in lessons {
            match known {
                &Known::Face(player, looks) => {
                    self.faces.retain(|(face, _)| *face != player);
                    self.faces.push_back((player, looks));
                    self.faces.drain(..self.faces.len().saturating_sub(MOST_FACES));
                    continue;
                }
                // The day never comes round again, so a place's earlier looks can be forgotten.
                Known::Scenery { at, description, .. } => self.known.retain(|old| {
                    !matches!(old, Known::Scenery { at: there, description: was, .. }
                        if there == at && was != description)
                }),
                Known::Place(_) | Known::Thing(_) => {}
            }
            self.known.insert(known.clone());
        }
    }

    /// What is pending will go only to their page.
    pub(super) fn hush(&mut self) {
        self.pending.iter_mut().for_each(|news| news.prominence = Prominence::Quiet);
    }

    pub(super) fn note_aside(&mut self, aside: AsideId) {
        self.asides.push_back(aside);
        self.asides.drain(..self.asides.len().saturating_sub(MOST_ASIDES));
    }

    /// The player is somewhere new, or with new people.
    pub(super) fn change_scene(&mut self) {
        self.notices.retain(|it| matches!(it.seen, Seen::LettingGo(_) | Seen::LeavingTown));
        self.told.company = None;
        self.told.things = BTreeSet::new();
        self.told.characters = BTreeSet::new();
        self.told.scenery = false;
        self.told.lessons = BTreeSet::new();
    }
}

impl Narrator {
    /// A text never reached the player: what it taught is new again, and it counts as missed.
    pub fn take_back(&mut self, game: &Game, player: PlayerId, receipt: &Receipt) {
        // Someone whom it quotes may have been erased since it was written.
        let is_erased = |quote: &Quote| game.player(quote.author).is_none_or(|it| it.is_erased);
        let gist = receipt.gist.clone().filter(|it| !it.prose.quotes().iter().any(is_erased));
        let mind = self.minds.edit(player);
        for known in &receipt.taught {
            mind.known.remove(known);
            mind.faces.retain(|&(face, looks)| *known != Known::Face(face, looks));
        }
        mind.told = Told::default();
        mind.missed.add(gist);
    }

    /// News that has waited too long counts as missed, unless it can be left on its reader's page.
    pub fn give_up_pending(&mut self, game: &Game) {
        for (_, player) in self.due.clone() {
            if game.reads_for_free(player) {
                self.minds.edit(player).hush();
                continue;
            }
            self.set_due(player, None);
            for news in std::mem::take(&mut self.minds.edit(player).pending) {
                let receipt = Receipt { gist: news.gist(), taught: news.draft.teaches };
                self.take_back(game, player, &receipt);
            }
        }
    }

    /// Empties someone's mind, and takes their name and words out of all that others have yet to be told.
    pub(super) fn forget(&mut self, game: &Game, erasure: &Erasure) {
        self.set_due(erasure.player, None);
        *self.minds.edit(erasure.player) = Mind::default();
        game.players().for_each(|(reader, _)| self.forget_for(reader, erasure));
    }

    fn forget_for(&mut self, reader: PlayerId, erasure: &Erasure) {
        let mind = self.mind(reader);
        let author = erasure.player;
        let pending = mind.pending.iter().map(|news| &news.draft.prose);
        let missed = mind.missed.last.iter().map(|it| &it.prose).chain(&mind.missed.kept);
        let mut unsent =
            pending.chain(missed).chain(mind.pending.iter().flat_map(|it| &it.to_keep));
        if unsent.any(|prose| prose.is_quoting(author) || erasure.is_named_in(prose.as_str()))
            || mind.notices.iter().any(|it| it.who == author)
        {
            let mind = self.minds.edit(reader);
            mind.notices.retain(|notice| notice.who != author);
            mind.pending.retain(|news| news.speaker != Some(author));
            mind.pending.iter_mut().for_each(|news| news.draft.prose.forget(erasure, news.kind));
            let missed =
                mind.missed.last.iter_mut().map(|it| &mut it.prose).chain(&mut mind.missed.kept);
            let to_keep = mind.pending.iter_mut().flat_map(|it| &mut it.to_keep);
            missed.chain(to_keep).for_each(|prose| prose.forget(erasure, TextKind::News));
        }
    }
}
