//! From what an author wrote to a test. `not` binds tightest, then `and`, then `or`.

use std::ops::Range;

use super::{Comparison, Fact, Operand, Test};
use crate::ids::is_valid_id;
use crate::suggest;
use crate::time::{Span, TimeOfDay};
use crate::town::Keyword;

const MAX_LENGTH: usize = 500;
const MAX_DEPTH: u8 = 8;

/// Each with the kind of content that it names.
const FUNCTIONS: [(&str, &str); 13] = [
    ("at", "destination"),
    ("carrying", "thing"),
    ("answered", "dilemma"),
    ("voted", "vote"),
    ("mission", "mission"),
    ("seen", "event"),
    ("met", "character"),
    ("found", "code_word"),
    ("happened", "turning_point"),
    ("used", "command"),
    ("new_to", "qualities"),
    ("quality", "qualities"),
    ("variant", "variant"),
];

const NAMED: [(&str, Fact); 9] = [
    ("day", Fact::Day),
    ("time", Fact::Time),
    ("hour", Fact::Time),
    ("players", Fact::Players),
    ("ending", Fact::Ending),
    ("health", Fact::Health),
    ("others", Fact::Others),
    ("side", Fact::Side),
    ("with_in_need", Fact::WithInNeed),
];

const GRAMMAR: [&str; 6] = ["and", "or", "not", "of", "true", "false"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ConditionError {
    #[error("this condition is over {MAX_LENGTH} characters; keep a part of it in a quality")]
    TooLong,
    #[error("this condition goes over {MAX_DEPTH} levels deep; simplify it")]
    TooDeep,
    #[error("this condition stops short; it needs {0} next")]
    Unfinished(&'static str),
    #[error("this condition has `{found}` where it needs {wanted}")]
    Unexpected { found: String, wanted: &'static str },
    #[error("a condition cannot read `{name}`; {remedy}")]
    Unknown { name: String, remedy: String },
}

/// Whether a condition would take a quality of this id for something else.
pub fn is_reserved(id: &str) -> bool {
    !is_plain_word(id) || NAMED.iter().any(|it| it.0 == id)
}

/// Whether it is read as a word after `=`.
pub fn is_plain_word(word: &str) -> bool {
    !GRAMMAR.contains(&word) && word != "players" && word.parse::<i64>().is_err()
}

pub fn read(source: &str) -> Result<Test, ConditionError> {
    if source.chars().count() > MAX_LENGTH {
        return Err(ConditionError::TooLong);
    }
    let source = source.to_ascii_lowercase();
    let tokens = Vec::from_iter(tokens(&source).map(|it| &source[it]));
    let mut reader = Reader(&tokens);
    let test = reader.any(0)?;
    reader.0.first().map_or(Ok(test), |_| Err(reader.refusal("`and` or `or`")))
}

/// The same condition, naming `new` wherever it named the item `old` of this kind.
pub fn renamed(source: &str, kind: &str, old: &str, new: &str) -> String {
    let mut renamed = source.to_owned();
    for (named, span) in namings(source).into_iter().rev() {
        if named == kind && source[span.clone()].eq_ignore_ascii_case(old) {
            renamed.replace_range(span, new);
        }
    }
    renamed
}

/// Each of a condition's words, with the kind of item that it would be the id of.
pub fn named_in(source: &str) -> impl Iterator<Item = (&'static str, &str)> {
    namings(source).into_iter().map(|(kind, span)| (kind, &source[span]))
}

fn namings(source: &str) -> Vec<(&'static str, Range<usize>)> {
    let spans = Vec::from_iter(tokens(source));
    let token =
        |nth: Option<usize>| nth.and_then(|it| spans.get(it)).map_or("", |it| &source[it.clone()]);
    let namings = spans.iter().enumerate().map(|(nth, span)| {
        let before = |steps| token(nth.checked_sub(steps));
        let function = FUNCTIONS.iter().find(|it| it.0 == before(2) && before(1) == "(");
        let kind = match (function, before(1)) {
            (Some((_, kind)), _) => kind,
            (None, "=" | "==" | "!=") if before(2) == "ending" => "ending",
            (None, "=" | "==" | "!=") => "word",
            (None, _) => "qualities",
        };
        (kind, span.clone())
    });
    namings.collect()
}

/// Words, runs of signs that compare, and any other character by itself.
fn tokens(source: &str) -> impl Iterator<Item = Range<usize>> {
    let in_word = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    let compares = |c: char| "<>=!".contains(c);
    let mut characters = source.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|(_, it)| !it.is_whitespace())?;
        let goes_on = |c| (in_word(first) && in_word(c)) || (compares(first) && compares(c));
        while characters.next_if(|&(_, it)| goes_on(it)).is_some() {}
        Some(start..characters.peek().map_or(source.len(), |&(end, _)| end))
    })
}

/// The tokens that are left.
struct Reader<'a>(&'a [&'a str]);

impl<'a> Reader<'a> {
    fn any(&mut self, depth: u8) -> Result<Test, ConditionError> {
        self.joined("or", Test::Any, |it| it.joined("and", Test::All, |it| it.single(depth)))
    }

    fn joined(
        &mut self,
        joint: &str,
        whole: fn(Vec<Test>) -> Test,
        part: impl Fn(&mut Self) -> Result<Test, ConditionError>,
    ) -> Result<Test, ConditionError> {
        let mut parts = vec![part(self)?];
        while self.skip(joint) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { whole(parts) })
    }

    fn single(&mut self, depth: u8) -> Result<Test, ConditionError> {
        if depth > MAX_DEPTH {
            return Err(ConditionError::TooDeep);
        } else if self.skip("not") {
            return Ok(Test::Not(Box::new(self.single(depth + 1)?)));
        } else if self.skip("(") {
            let inner = self.any(depth + 1)?;
            return self.expect(")", "`and`, `or` or `)`").map(|()| inner);
        }
        let name = self.take("a quality, or something like `at(place)`", |it| {
            (is_valid_id(it) && !GRAMMAR.contains(&it)).then_some(it)
        })?;
        let is = |fact, id: &str| Test::Compare(fact, Comparison::Equal, Operand::Word(id.into()));
        let fact = match self.argument()? {
            Some(id) if name == "at" => return Ok(is(Fact::Place, id)),
            Some(id) if name == "carrying" => return Ok(is(Fact::Held, id)),
            Some(id) => function(name, id)?,
            None => match NAMED.iter().find(|it| it.0 == name) {
                Some((_, fact)) => fact.clone(),
                None => Fact::Quality(name.into()),
            },
        };
        if !self.0.first().is_some_and(|it| it.starts_with(['<', '>', '=', '!', '≤', '≥', '≠']))
        {
            return Ok(Test::Is(fact));
        }
        let comparison = self.take("one of `=`, `!=`, `<`, `<=`, `>` and `>=`", comparison)?;
        Ok(match self.operand()? {
            Operand::Number(hour @ 0..24) if name == "hour" => by_the_hour(comparison, hour as u8),
            operand => Test::Compare(fact, comparison, operand),
        })
    }

    fn argument(&mut self) -> Result<Option<&'a str>, ConditionError> {
        if !self.skip("(") {
            return Ok(None);
        }
        let id = self.take("an id, without quotes", |it| is_valid_id(it).then_some(it))?;
        self.expect(")", "`)`").map(|()| Some(id))
    }

    fn operand(&mut self) -> Result<Operand, ConditionError> {
        if matches!(self.0.get(1), Some(&("." | ","))) {
            self.0 = &self.0[1..];
            return Err(self.refusal("a whole number or share, with no point or comma"));
        } else if self.0.starts_with(&["quality", "("]) && self.skip("quality") {
            return Ok(Operand::Quality(self.argument()?.unwrap_or_default().into()));
        } else if self.0.get(1) == Some(&"%") {
            let percent = self.take("a whole share up to 65535%", |it| it.parse::<u16>().ok())?;
            for word in ["%", "of", "players"] {
                self.expect(word, "`of players`")?;
            }
            return Ok(Operand::Share(percent.into()));
        }
        self.take("a whole number, a time like 12:30, or a word without quotes", |it| match it {
            "players" => Some(Operand::Share(100)),
            _ if let Ok(flag) = it.parse() => Some(Operand::Flag(flag)),
            _ if let Ok(number) = it.parse() => Some(Operand::Number(number)),
            _ if it.contains(':') => it.parse().ok().map(Operand::Time),
            _ => (is_valid_id(it) && !GRAMMAR.contains(&it)).then(|| Operand::Word(it.into())),
        })
    }

    fn take<T>(
        &mut self,
        wanted: &'static str,
        read: impl Fn(&'a str) -> Option<T>,
    ) -> Result<T, ConditionError> {
        let taken = self.0.first().and_then(|it| read(it)).ok_or_else(|| self.refusal(wanted))?;
        self.0 = &self.0[1..];
        Ok(taken)
    }

    fn expect(&mut self, token: &str, wanted: &'static str) -> Result<(), ConditionError> {
        self.take(wanted, |it| (it == token).then_some(()))
    }

    fn skip(&mut self, token: &str) -> bool {
        self.0.first() == Some(&token) && self.0.split_off_first().is_some()
    }

    fn refusal(&self, wanted: &'static str) -> ConditionError {
        match self.0.first() {
            Some(&found) => ConditionError::Unexpected { found: found.to_owned(), wanted },
            None => ConditionError::Unfinished(wanted),
        }
    }
}

fn function(name: &str, id: &str) -> Result<Fact, ConditionError> {
    let unknown = |remedy| ConditionError::Unknown { name: format!("{name}({id})"), remedy };
    Ok(match name {
        "answered" => Fact::Answered(id.into()),
        "voted" => Fact::Voted(id.into()),
        "mission" => Fact::Mission(id.into()),
        "seen" => Fact::Seen(id.into()),
        "met" => Fact::Met(id.into()),
        "found" => Fact::Found(id.into()),
        "happened" => Fact::Happened(id.into()),
        "new_to" => Fact::NewTo(id.into()),
        "quality" => Fact::Quality(id.into()),
        "variant" => Fact::Variant(id.into()),
        "used" => match Keyword::VERBS.into_iter().find(|it| it.key() == id) {
            Some(verb) => Fact::Used(verb),
            None => return Err(unknown(suggest::remedy(id, Keyword::VERBS.map(Keyword::key)))),
        },
        _ => return Err(unknown(suggest::remedy(name, FUNCTIONS.map(|it| it.0)))),
    })
}

fn comparison(sign: &str) -> Option<Comparison> {
    Some(match sign {
        "=" | "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::More,
        ">=" => Comparison::AtLeast,
        _ => return None,
    })
}

/// An hour is all of its minutes.
fn by_the_hour(comparison: Comparison, hour: u8) -> Test {
    use Comparison::{AtLeast, AtMost, Equal, Less, More, NotEqual};
    let first = TimeOfDay::new(hour, 0);
    let last = first.after(Span::minutes(59));
    let time = |comparison, face| Test::Compare(Fact::Time, comparison, Operand::Time(face));
    match comparison {
        Equal => Test::All(vec![time(AtLeast, first), time(AtMost, last)]),
        NotEqual => Test::Any(vec![time(Less, first), time(More, last)]),
        Less | AtLeast => time(comparison, first),
        AtMost | More => time(comparison, last),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_names_its_remedy() {
        for (source, remedy) in [
            ("", "it needs a quality"),
            ("a and", "it needs a quality"),
            ("a && b", "`&` where it needs `and` or `or`"),
            ("a => 2", "`=>` where it needs one of `=`"),
            ("a ≥ 2", "`≥` where it needs one of `=`"),
            ("a >= 40.5% of players", "a whole number or share"),
            ("(a or b", "or `)`"),
            ("tide = 'out'", "without quotes"),
            ("a >= 40%", "`of players`"),
            ("a >= 0.5", "`.` where"),
            ("time > 25:00", "a time like"),
            ("carying(bell)", "did you mean `carrying`?"),
            ("used(sya)", "did you mean `say`?"),
            (&"not ".repeat(20), "levels deep"),
            (&"(".repeat(600), "over 500 characters"),
        ] {
            let message = read(source).unwrap_err().to_string();
            assert!(message.contains(remedy), "{source}: {message}");
        }
    }

    #[test]
    fn a_rename_touches_only_its_own_kind() {
        let source = "bell and carrying(bell) and tide = bell and (bell-rung or rung > bell)";
        let of_quality = "gong and carrying(bell) and tide = bell and (bell-rung or rung > gong)";
        assert_eq!(renamed(source, "qualities", "bell", "gong"), of_quality);
        assert_eq!(renamed(source, "thing", "bell", "gong"), source.replace("(bell)", "(gong)"));
    }
}
