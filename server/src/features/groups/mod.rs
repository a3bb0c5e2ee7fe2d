//! A class joins from its list. The town makes up each figurine's name, so a pupil's own never
//! enters the game.

mod list;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use figurines_core::dice::Dice;
use figurines_core::ids::{GroupId, MAX_ID_LENGTH, PlayerId};
use figurines_core::protocol::groups::{
    AddGroup, EraseGroup, GetGroups, Group, KeepGroup, List, MAX_LISTED_NAME_LENGTH, Member,
    NewGroup, ReadList,
};
use figurines_core::protocol::studio::MAX_UPLOAD_BYTES;
use figurines_core::rules::Channel;
use figurines_core::rules::{AgeBand, Consent, Game, Party, Registration, StaffAction};
use figurines_core::run::Input;
use figurines_core::sms;
use figurines_core::tools::bots::NameMaker;
use figurines_core::town::SourceFile;
use figurines_core::town::parser::name_key;

use crate::db::{Db, Tx, sql};
use crate::engine::{Arrival, Commit, EngineHandle, InputKey, inbox};
use crate::features::{privacy, studio};
use crate::http::{Answer, Api, Caller, Failure, sentence};
use crate::messaging::contacts::{ContactRole, Medium};
use crate::messaging::{ContactId, Messaging};
use crate::secrets;
use crate::settings::Settings;

pub fn routes(api: &mut Api) {
    api.call(groups).call(add).call(keep).call(erase);
    api.allowing(MAX_UPLOAD_BYTES / 4, |api| api.call(read_list));
}

async fn read_list(ReadList { list }: ReadList) -> Answer<Vec<String>> {
    let file = match list {
        List::Pasted(text) => SourceFile::new("the list", text),
        List::File(upload) => studio::decoded(&upload)?,
    };
    let names = tokio::task::spawn_blocking(move || list::names(&file)).await;
    names.map_err(anyhow::Error::from)?.map_err(in_list)
}

fn in_list(why: anyhow::Error) -> Failure {
    Failure::in_field("names", sentence(format!("{why:#}")))
}

/// In the order of the list, each with their name on it.
pub async fn members(db: &Db, group: &GroupId) -> Result<Vec<(PlayerId, String)>> {
    let query =
        "SELECT player, name FROM members WHERE party = $1 AND player IS NOT NULL ORDER BY place";
    db.all(sql!(query, group), |row| Ok((row.get("player")?, row.get("name")?))).await
}

async fn groups(db: Db, engine: EngineHandle, _: GetGroups) -> Answer<Vec<Group>> {
    let query = sql!(
        "SELECT id, title, teacher, consented_at, recorded_by FROM parties ORDER BY consented_at DESC"
    );
    let groups = db.all(query, |row| {
        Ok(Group {
            id: row.get("id")?,
            title: row.get("title")?,
            teacher: row.get("teacher")?,
            consented: row.get("consented_at")?,
            recorded_by: row.get("recorded_by")?,
            keeps_to_itself: false,
            members: Vec::new(),
        })
    });
    let mut groups = groups.await?;
    for group in &mut groups {
        let listed = members(&db, &group.id).await?.into_iter();
        group.members.extend(listed.map(|(player, name)| Member {
            player,
            name,
            nickname: String::new(),
        }));
    }
    let named = engine.ask(move |game| {
        for group in &mut groups {
            for member in &mut group.members {
                let Some(record) = game.player(member.player) else { continue };
                member.nickname.clone_from(&record.profile.nickname);
                group.keeps_to_itself |= record.keeps_to_group;
            }
        }
        groups
    });
    Ok(named.await?)
}

async fn add(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    AddGroup { id, mut group }: AddGroup,
) -> Answer<GroupId> {
    vet(&mut group, &settings)?;
    let key = InputKey::order(&id);
    let named = GroupId::from(&*group.title.to_lowercase());
    let act = caller.act(format!("added a group of {}", group.names.len()))?.with_id(id);
    if !inbox::has(&db, &key).await? {
        let NewGroup { title, teacher, names, .. } = group.clone();
        let seed = secrets::random_seed()?;
        let id = named.clone();
        let party = engine.ask(move |game| {
            let is_free = game.members(&id).next().is_none();
            is_free.then(|| cast(game, id, &group, Dice::new(seed)))
        });
        let taken = || Failure::in_field("title", "There is a group of that name already.");
        let party = party.await?.ok_or_else(taken)?;
        let mut tx = db.begin().await?;
        let insert = "INSERT INTO parties (id, input, title, teacher, consented_at, recorded_by)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
        if tx
            .run(sql!(insert, named, key.as_str(), title, teacher, act.line.at, act.line.by))
            .await?
            == 0
        {
            return Err(taken());
        }
        for (name, place) in names.iter().zip(0_u32..) {
            tx.run(sql!(
                "INSERT INTO members (party, place, name) VALUES ($1, $2, $3)",
                named,
                place,
                name
            ))
            .await?;
        }
        let admit = Input::Staff(StaffAction::Admit(Box::new(party)));
        inbox::add(&mut tx, &key, Arrival::at(act.line.at), admit).await?;
        act.commit(tx).await?;
    }
    engine.result(&key).await??;
    Ok(named)
}

fn vet(group: &mut NewGroup, settings: &Settings) -> Answer<()> {
    let has = |field, text: &mut String, most, what| {
        *text = sms::tidy(text);
        let words = format!("Give {what}, in up to {most} characters.");
        (1..=most)
            .contains(&text.chars().count())
            .then_some(())
            .ok_or(Failure::in_field(field, words))
    };
    has("title", &mut group.title, MAX_ID_LENGTH, "the group a name")?;
    list::check(&group.names).map_err(in_list)?;
    if group.age == AgeBand::Minor && !settings.sign_up.minors {
        let words = "This run is for adults. An admin can admit under-18s, under Set-up, Players.";
        return Err(Failure::in_field("age", words));
    }
    has(
        "teacher",
        &mut group.teacher,
        MAX_LISTED_NAME_LENGTH,
        "the name of whoever agrees for them",
    )?;
    let words = "Nobody can join until their teacher has agreed.";
    group.has_consent.then_some(()).ok_or(Failure::in_field("has_consent", words))
}

/// Nobody has agreed to the screen or to research, so neither is ticked.
fn cast(game: &Game, id: GroupId, group: &NewGroup, mut dice: Dice) -> Party {
    let release = game.release();
    let town = &release.edition(group.language.as_ref().unwrap_or(&release.language)).town;
    let maker = NameMaker::new(&release.town.bots.names);
    let mut taken = BTreeSet::new();
    let mut figurines = town.figurines.iter().cycle().skip(dice.below(100) as usize);
    let members = group.names.iter().map(|_| {
        let key = |name: &str| name_key(&sms::gsm_spelling(name));
        let is_free = |name: &str| {
            [name, &sms::gsm_spelling(name)].iter().all(|it| game.player_named(it).is_none())
                && !taken.contains(&key(name))
        };
        // A town with no list of names, or too short a one, gives numbers.
        let numbered = || (100..).map(|it: u32| it.to_string()).find(|it| is_free(it));
        let nickname = maker.suggest(&mut dice, is_free).or_else(numbered).unwrap_or_default();
        taken.insert(key(&nickname));
        let figurine = figurines.next();
        Registration {
            figurine: figurine.map(|it| it.id.clone()),
            description: figurine.map_or(nickname.clone(), |it| it.description.to_string()),
            nickname,
            pronouns: figurine.and_then(|it| it.pronouns).unwrap_or_default(),
            language: group.language.clone(),
            age: group.age,
            consent: Consent { play: true, ..Consent::default() },
            ..Registration::default()
        }
    });
    Party { group: id, keeps_to_itself: group.keeps_to_itself, members: members.collect() }
}

/// Ties each name on a list to its player. A group that was refused is forgotten.
pub async fn on_commit(tx: &mut Tx, commit: &Commit<'_>) -> Result<()> {
    for step in commit.steps {
        let is_admission = matches!(step.entry.input(), Some(Input::Staff(StaffAction::Admit(_))));
        let Some(key) = step.key.as_ref().filter(|_| is_admission || step.fault.is_some()) else {
            continue;
        };
        const THEIRS: &str = "WHERE party IN (SELECT id FROM parties WHERE input = $1)";
        let Some(first) = step.outcome.registered() else {
            tx.run(sql!(format!("DELETE FROM members {THEIRS}"), key.as_str())).await?;
            tx.run(sql!("DELETE FROM parties WHERE input = $1", key.as_str())).await?;
            continue;
        };
        let tie = format!("UPDATE members SET player = $2 + place {THEIRS} RETURNING player");
        for player in
            tx.all(sql!(tie, key.as_str(), first), |row| row.get::<PlayerId>("player")).await?
        {
            let insert = "INSERT INTO contacts (id, role, medium, is_proved, player, channel)
                VALUES ($1, $2, $3, 1, $4, $5)";
            tx.run(sql!(
                insert,
                ContactId::random()?,
                ContactRole::Visitor,
                Medium::Page,
                player,
                Channel::Web
            ))
            .await?;
        }
    }
    Ok(())
}

async fn keep(
    engine: EngineHandle,
    caller: Caller,
    KeepGroup { id, group, to_itself }: KeepGroup,
) -> Answer<()> {
    let did = if to_itself { "kept a group to itself" } else { "let a group mix" };
    let input = Input::Staff(StaffAction::KeepGroup { group, to_itself });
    engine.order(&InputKey::order(&id), input, &caller.act(did)?.with_id(id)).await??;
    Ok(())
}

async fn erase(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    caller: Caller,
    call: EraseGroup,
) -> Answer<()> {
    let members = members(&db, &call.group).await?;
    let key = |player| InputKey::new("group-erasure", player);
    let Some(&(last, _)) = members.last() else { return Ok(()) };
    let mut tx = db.begin().await?;
    for &(player, _) in &members {
        let erase = Input::Staff(StaffAction::Erase { player });
        inbox::add(&mut tx, &key(player), Arrival::at(caller.now()), erase).await?;
    }
    caller.act(format!("erased a group of {}", members.len()))?.with_id(call.id).commit(tx).await?;
    // They may have erased themselves meanwhile, which is as good.
    _ = engine.result(&key(last)).await?;
    Ok(privacy::see_erased(&db, &messaging).await?)
}
