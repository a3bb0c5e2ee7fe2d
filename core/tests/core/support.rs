//! Towns and games for tests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use figurines_core::ids::PlayerId;
use figurines_core::rules::{Consent, Registration, Setup, StaffAction};
use figurines_core::run::{Input, Outcome, Run};
use figurines_core::time::{WallTime, Zone};
use figurines_core::town::{self, Bases, Release, SourceFile};

pub static BASES: LazyLock<Bases> =
    LazyLock::new(|| Bases::read(&files("../content/base", "toml")).unwrap());

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The file at `relative`, or those under it that have this extension.
pub fn files(relative: &str, extension: &str) -> Vec<SourceFile> {
    let mut paths = vec![path(relative)];
    let mut files = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == extension) {
            files.push(SourceFile::new(path.display().to_string(), std::fs::read(&path).unwrap()));
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

pub fn release_of(files: &[SourceFile]) -> Arc<Release> {
    let loaded = town::load(files, &BASES);
    Arc::new(loaded.release.unwrap_or_else(|| panic!("{:#?}", loaded.problems)))
}

pub fn hamlet() -> Vec<SourceFile> {
    files("tests/towns/hamlet.toml", "toml")
}

pub fn bundled() -> Arc<Release> {
    static RELEASE: LazyLock<Arc<Release>> =
        LazyLock::new(|| release_of(&files("../content/low-marram", "toml")));
    RELEASE.clone()
}

/// The folder of every town that comes with the program.
pub fn pieces() -> Vec<String> {
    let names = path("../content").read_dir().unwrap().map(|it| it.unwrap().file_name());
    let folders = names.map(|it| format!("../content/{}", it.to_str().unwrap()));
    folders.filter(|it| path(it).join("town.toml").exists()).collect()
}

pub fn fairground() -> Arc<Release> {
    static RELEASE: LazyLock<Arc<Release>> =
        LazyLock::new(|| release_of(&files("tests/towns/fairground.toml", "toml")));
    RELEASE.clone()
}

/// The same in today's format, with something of everything that a town can remember.
pub fn storied_fairground() -> Arc<Release> {
    let parts = ["fairground", "fairground-story"];
    release_of(&parts.map(|it| files(&format!("tests/towns/{it}.toml"), "toml")).concat())
}

/// A game on the town's first schedule, just opened.
pub fn open_game(release: Arc<Release>, seed: u64) -> Run {
    let schedule = release.schedule(None).unwrap();
    let now = WallTime(1_800_000_000_000);
    let calendar = schedule.calendar(Zone::default(), now).unwrap();
    let mut game = Run::new(release, Setup { calendar, tuning: schedule.tuning, seed, now });
    game.step(game.next_deadline().unwrap(), &Input::Tick { limit: u32::MAX });
    game
}

pub fn registration(nickname: &str) -> Registration {
    Registration {
        nickname: nickname.into(),
        description: "a visitor".into(),
        consent: Consent { play: true, ..Consent::default() },
        ..Registration::default()
    }
}

pub fn join(game: &mut Run, nickname: &str) -> PlayerId {
    let outcome = game.step(game.now(), &Input::Register(Box::new(registration(nickname))));
    let player =
        outcome.registered().unwrap_or_else(|| panic!("{nickname}: {:?}", outcome.rejection));
    game.step(game.now(), &Input::Staff(StaffAction::Approve { player }));
    game.step(game.now(), &Input::Tick { limit: u32::MAX });
    player
}

pub fn text(game: &mut Run, player: PlayerId, text: &str) -> Outcome {
    game.step(game.now(), &Input::Text { player, text: text.into(), received: game.now() })
}

/// Players at random on the bundled map. The first `moved` of them are elsewhere, as `seed` has it.
pub fn scattered(players: u32, moved: u32, seed: u64) -> figurines_core::protocol::board::Census {
    use figurines_core::dice::Dice;
    use figurines_core::protocol::board::{Census, Whereabouts};
    let map = bundled().town.map.clone();
    let mut first = Dice::new(7);
    let mut then = Dice::new(seed);
    let count = map.footprints.len() as u32;
    let players = Vec::from_iter((1..=players).map(|player| {
        let at = first.below(count) + if player <= moved { 1 + then.below(count - 1) } else { 0 };
        (
            PlayerId(player),
            Whereabouts::At(map.footprints[(at % count) as usize].destination.clone()),
            Default::default(),
        )
    }));
    Census { map, players }
}
