//! Who is in an export, and under what name.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::word_for;
use figurines_core::rules::{Attendance, BLANK, Profile, Status};
use figurines_core::time::{GameTime, Span, WallTime};
use figurines_core::town::Release;
use figurines_core::town::parser::{Anywhere, Command, Target, mentions, name_key};

use crate::address::Address;
use crate::db::{Db, sql};
use crate::engine::EngineHandle;
use crate::secrets;

pub struct Participants {
    release: Arc<Release>,
    pub is_identified: bool,
    members: BTreeMap<PlayerId, Member>,
    /// Everyone, by the key of each spelling of their nickname.
    names: HashMap<String, PlayerId>,
}

struct Member {
    name: String,
    number: String,
    profile: Profile,
    status: Status,
    attendance: Attendance,
}

impl Participants {
    pub async fn of(db: &Db, engine: &EngineHandle, is_identified: bool) -> Result<Self> {
        let players = engine.ask(|game| {
            let kept = game.players().filter(|(_, it)| !it.is_erased);
            Vec::from_iter(kept.map(|(id, it)| (id, it.profile.clone(), it.status, it.attendance)))
        });
        let players = players.await?;
        let release = engine.release();
        let secret = crate::db::SECRET.get_or_make(db).await?;
        let query = "SELECT player, address FROM contacts WHERE player IS NOT NULL AND address IS NOT NULL AND $1 = 1";
        let query = sql!(query, is_identified);
        let addresses = db.all(query, |row| Ok((row.get("player")?, row.get("address")?))).await?;
        let addresses = BTreeMap::<PlayerId, Address>::from_iter(addresses);
        let mut names = HashMap::new();
        let mut members = BTreeMap::new();
        for (id, profile, status, attendance) in players {
            names.extend([&profile.nickname, &profile.spelling].map(|it| (name_key(it), id)));
            let digest = secrets::digest(&format!("{}:{id}", secret.as_str()));
            let name = if is_identified { id.to_string() } else { format!("p{}", &digest[..12]) };
            let number = addresses.get(&id).and_then(Address::number).unwrap_or_default().into();
            members.insert(id, Member { name, number, profile, status, attendance });
        }
        members.retain(|_, it| is_identified || it.profile.consent.research);
        Ok(Self { release, is_identified, members, names })
    }

    /// Under pseudonyms, only the date: the order of joining would give away whose figurine is whose.
    pub fn moment(&self, at: WallTime) -> String {
        let Some(at) = at.timestamp() else { return String::new() };
        if self.is_identified { at.to_string() } else { at.strftime("%F").to_string() }
    }

    /// Under pseudonyms, only the hour.
    pub fn town_time(&self, time: GameTime) -> String {
        let hour = Span::hours(1).millis();
        let shown = if self.is_identified { time } else { GameTime(time.0 / hour * hour) };
        self.release.day().face(shown).to_string()
    }

    /// None for someone who is left out.
    pub fn name(&self, player: PlayerId) -> Option<&str> {
        self.members.get(&player).map(|member| &*member.name)
    }

    pub fn columns(&self) -> String {
        let mut columns = "player,status,language,age,staff,joined,last_text,days_texting,\
            texts_in,texts_out,segments_written"
            .to_owned();
        if self.is_identified {
            columns += ",nickname,description,number,agreed_to_screen,agreed_to_research";
            columns
                .extend(self.release.town.questions.iter().map(|it| format!(",answer_{}", it.id)));
        }
        columns
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let mut rows = Vec::from_iter(self.members.values().map(|member| self.row(member)));
        if !self.is_identified {
            // The order of joining would give away the figurines' numbers.
            rows.sort();
        }
        rows
    }

    fn row(&self, Member { name, number, profile, status, attendance }: &Member) -> Vec<String> {
        let Attendance { joined, last_text, days, texts_in, texts_out, segments, .. } = *attendance;
        let Profile { nickname, description, language, age, consent, answers, .. } = profile;
        let mut row = vec![name.clone(), word_for(status), language.to_string(), word_for(age)];
        row.extend([profile.is_staff.to_string(), self.moment(joined)]);
        row.push(last_text.map(|at| self.moment(at)).unwrap_or_default());
        row.extend([days, texts_in, texts_out, segments].map(|it| it.to_string()));
        if self.is_identified {
            row.extend([nickname, description, number].map(String::clone));
            row.extend([consent.screen, consent.research].map(|it| it.to_string()));
            let questions = self.release.town.questions.iter();
            row.extend(questions.map(|it| answers.get(&it.id).cloned().unwrap_or_default()));
        }
        row
    }

    /// What a player typed. Any word may be someone's name, so under pseudonyms there is only the
    /// command, and the place, thing or players that it names.
    pub fn typed(&self, text: &str, is_private: bool) -> String {
        if self.is_identified {
            return text.to_owned();
        }
        let Some(command) = self.release.lexicon().read(text, &Anywhere).command() else {
            return BLANK.to_owned();
        };
        let named = match &command {
            Command::Help(_) | Command::Report(_) | Command::Block(_) => BLANK.to_owned(),
            _ if is_private => return BLANK.to_owned(),
            Command::Drop(_)
            | Command::Update
            | Command::Enquire(_)
            | Command::LeaveTown
            | Command::Rest(_) => {
                return command.name().to_owned();
            }
            Command::Go(Target::One(destination)) => destination.to_string(),
            Command::PickUp(Target::One(thing)) | Command::Use(Target::One(thing), _) => {
                thing.to_string()
            }
            Command::Answer(Some(letter)) => letter.key().to_owned(),
            Command::Say(_) | Command::Find(_) => {
                let players = mentions(text, |key| self.names.get(key)).into_iter();
                let names = players.filter_map(|(_, &player)| self.name(player));
                Vec::from_iter(std::iter::once(BLANK).chain(names)).join(" ")
            }
            _ => BLANK.to_owned(),
        };
        format!("{} {named}", command.name())
    }

    /// What the game sent. Players' words in it are left out, and so is all that staff wrote.
    pub fn sent(&self, text: &OutgoingText) -> String {
        if self.is_identified {
            return text.prose.as_str().to_owned();
        } else if text.kind.is_from_staff() {
            return BLANK.to_owned();
        }
        let masked = text.prose.requoted(|author, quoted| {
            let is_name = self.names.get(&name_key(quoted)) == Some(&author);
            Some(self.name(author).filter(|_| is_name).unwrap_or(BLANK).to_owned())
        });
        masked.as_str().to_owned()
    }
}
