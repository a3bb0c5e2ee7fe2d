//! The findings in a screenful.

use figurines_core::protocol::figures::grouped;

use super::report::Report;

const WIDTH: usize = 80;
const INDENT: usize = 11;
/// The report lists them all.
const MOST_NAMED: usize = 6;

impl Report<'_> {
    pub fn summary(&self) -> String {
        let found = &self.found;
        let lopsided = |is: fn(u32, u32) -> bool| {
            found.missions.iter().filter(move |it| is(it.won, it.failed)).map(|it| it.id.as_str())
        };
        let total = |count: fn(&_) -> u32| grouped(found.missions.iter().map(count).sum::<u32>());
        let [texts_in, texts_out] = [found.texts_in, found.texts_out].map(grouped);
        let unmet = naming("Nobody met", found.unmet().map(|it| it.path.as_str()));
        let missions = format!(
            "{} given, {} won, {} failed.{}{}",
            total(|it| it.given),
            total(|it| it.won),
            total(|it| it.failed),
            naming("Never won:", lopsided(|won, _| won == 0)),
            naming("Never failed:", lopsided(|_, failed| failed == 0)),
        );
        let rows = [
            ("Texts", format!("{texts_in} in, {texts_out} out. {}", self.texts_sentence())),
            ("Bill", self.bill_sentence()),
            ("Budget", self.budget_sentence().unwrap_or_default()),
            ("Content", format!("{} was met.{unmet}", self.content_met())),
            ("Choices", self.choices_sentence()),
            ("Endings", self.endings_sentence().unwrap_or_default()),
            ("Missions", missions),
            ("Health", self.health_sentence()),
            ("Travel", self.company_sentence()),
            ("Table", self.table_sentence()),
        ];
        let rows = rows.iter().filter(|(_, text)| !text.is_empty());
        let rows: String = rows.map(|(label, text)| row(label, text)).collect();
        let town = &*self.release.town.about.name;
        format!("{town}: {}, seed {}, digest {}\n\n{rows}", self.title(), found.seed, found.digest)
    }
}

fn naming<'a>(introduction: &str, mut names: impl Iterator<Item = &'a str>) -> String {
    let named = names.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match names.count() {
        _ if named.is_empty() => String::new(),
        0 => format!(" {introduction} {named}."),
        more => format!(" {introduction} {named} and {more} more."),
    }
}

fn row(label: &str, text: &str) -> String {
    let mut lines = String::new();
    let mut line = format!("  {label:0$}", INDENT - 2);
    for word in text.split(' ') {
        if line.len() > INDENT && line.len() + word.len() >= WIDTH {
            lines.extend([std::mem::replace(&mut line, " ".repeat(INDENT)), "\n".into()]);
        }
        line.extend([" ", word]);
    }
    lines + &line + "\n"
}
