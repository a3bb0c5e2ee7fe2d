//! What a text that changes a town quality costs, by the players and the qualities that there are.
//! Run it with `./x bench`.

#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/core/support.rs"]
mod support;

use std::time::Instant;

use figurines_core::run::{Input, Run};
use figurines_core::time::Span;
use figurines_core::town::SourceFile;

const TEXTS: usize = 20_000;
const RUNS: usize = 5;

fn main() {
    println!(
        "| Players | Town qualities | A text, with its reply and its records | Bytes stored |"
    );
    println!("|---|---|---|---|");
    for (players, qualities) in
        [(100, 10), (1_000, 10), (10_000, 10), (100, 1_000), (10_000, 1_000)]
    {
        let mut runs = [(); RUNS].map(|()| cost(players, qualities));
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (microseconds, bytes) = runs[RUNS / 2];
        println!("| {players} | {qualities} | {microseconds:.1} µs | {bytes} |");
    }
}

/// Every quality has been set, and a turning point waits on each.
fn town(qualities: usize) -> Vec<SourceFile> {
    let all = String::from_iter((0..qualities).map(|nth| format!("q{nth} = 1, ")));
    let mut toml = format!(
        "format = 2
         [[turning_point]]
         id = 'start'
         at = '06:00'
         set = {{ {all} }}
         [[thing]]
         id = 'stone'
         kind = 'other'
         name = 'stone'
         plural = 'stones'
         spawns = [{{ at = 'green', side = 'outside', count = 10000 }}]
         use = [{{ id = 'lay', if = 'q1 < 50% of players', text = 'That makes {{quality.q0}}.', add = {{ q0 = 1 }} }}]\n"
    );
    for nth in 0..qualities {
        toml += &format!(
            "[qualities.q{nth}]\nof = 'town'\nmax = 1000000\n\
             [[turning_point]]\nid = 't{nth}'\nif = 'q{nth} > 60000% of players'\n"
        );
    }
    [support::hamlet(), vec![SourceFile::new("story.toml", toml)]].concat()
}

/// In microseconds and bytes.
fn cost(players: usize, qualities: usize) -> (f64, usize) {
    let mut game = support::open_game(support::release_of(&town(qualities)), 1);
    let players =
        Vec::from_iter((0..players).map(|nth| support::join(&mut game, &format!("P{nth}"))));
    let play = |game: &mut Run, player| {
        let texts = support::text(game, player, "use stone").texts;
        game.step(game.now() + Span::from_millis(1), &Input::Tick { limit: u32::MAX });
        assert!(texts.iter().any(|it| it.prose.as_str().contains("That makes")));
        game.take_changes().iter().flat_map(|it| &it.body).map(String::len).sum::<usize>()
    };
    players.iter().for_each(|&player| _ = play(&mut game, player));

    let start = Instant::now();
    let bytes: usize = players.iter().cycle().take(TEXTS).map(|&it| play(&mut game, it)).sum();
    (start.elapsed().as_secs_f64() * 1e6 / TEXTS as f64, bytes / TEXTS)
}
