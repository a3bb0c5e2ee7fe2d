//! Where the first command of a text ends, and what to make of the words around it.

use super::reader::Reader;
use super::{Command, Enquiry, Leeway, Lexicon, Noise, Reading, Situation, Target, Verb, split};
use crate::town::Keyword::{
    Again, Courtesy, Greeting, Negation, Or, PickUp, SignOff, Then, Towards,
};

/// A first command is no longer than this, in words.
const LONGEST_COMMAND: usize = 14;
/// A name, or a word of thanks.
const LONGEST_SIGN_OFF: usize = 3;
/// `Hi, it's me again.`
const LONGEST_PREAMBLE: usize = 6;

/// What stands between two stretches of a text, from the least that parts them.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Joint {
    /// Nothing: the second begins with a keyword.
    Keyword,
    Pause,
    Line,
    /// `and`, `then`.
    Conjunction,
}

impl Lexicon {
    pub fn read(&self, text: &str, situation: &dyn Situation) -> Reading {
        let text = match self.unwrapped(text) {
            Ok(own) => own,
            Err(noise) => return Reading::Noise(noise),
        };
        let (words, ends): (Vec<_>, Vec<_>) = split(&text).into_iter().unzip();
        let reader = Reader::new(self, situation, &text, &words, &ends).before_footer();
        let names_whom = || {
            matches!(situation.asked(), Some(Verb::Give | Verb::Find | Verb::Block))
                && situation.player_named(&reader.words.concat()).is_some()
        };
        match self.code_words.get(reader.words).filter(|it| situation.may_send(it) && !names_whom())
        {
            Some(id) => Reading::Command(Command::CodeWord(id.clone())),
            None => reader.noise().map_or_else(|| reader.reading(), Reading::Noise),
        }
    }

    /// For words that are known to be a person's own, and no code word: the rest of a [`Reading::Chain`].
    pub fn read_plainly(&self, text: &str, situation: &dyn Situation) -> Reading {
        let (words, ends): (Vec<_>, Vec<_>) = split(text).into_iter().unzip();
        match words.is_empty() {
            true => Reading::Noise(Noise::Empty),
            false => Reader::new(self, situation, text, &words, &ends).reading(),
        }
    }
}

impl Reader<'_> {
    fn reading(self) -> Reading {
        if self.words.is_empty() {
            return Reading::Command(Command::Enquire(Enquiry::HowToPlay));
        }
        if let Some(reading) = self.delivery() {
            return reading;
        }
        let joints = self.joints();
        let parted = || {
            // `Go to lost and found` has no joint after all. A question may run on to anything.
            let whole = self.strictly().clause().filter(Command::is_whole);
            let whole = whole.filter(|it| !matches!(it, Command::Ask(..)));
            let mut readings = joints.iter().filter_map(|&(at, joint)| self.part_at(at, joint));
            whole.map(Reading::Command).or_else(|| readings.next())
        };
        let past_preamble = || {
            let mut pauses =
                joints.iter().filter(|(_, it)| matches!(it, Joint::Pause | Joint::Line));
            pauses.find_map(|&(at, _)| self.past_preamble(at))
        };
        let parted = if joints.is_empty() { None } else { parted() };
        let whole = || self.clause().map(Reading::Command).or_else(past_preamble);
        parted.or_else(whole).unwrap_or(Reading::NotUnderstood)
    }

    /// `Take the book to the library` is a PICK UP and a GO, even where there is a `library book`.
    fn delivery(self) -> Option<Reading> {
        let at = (2..self.words.len().min(LONGEST_COMMAND))
            .rfind(|&at| self.phrases.is(&self.words[at], Towards))?;
        let tail = Some(self.from(at)).filter(|_| !self.phrases.has(&self.words[1..at], Then))?;
        (0..at)
            .find(|&verb| self.phrases.at(&self.words[verb..]).any(|it| it.keyword == PickUp))?;
        let first = self
            .part(0..at)
            .strictly()
            .command()
            .filter(|it| matches!(it, Command::PickUp(Target::One(_))))?;
        tail.place_alone(Leeway::Whole).map(|_| Reading::Chain(first, tail.text().to_owned()))
    }

    fn joints(&self) -> Vec<(usize, Joint)> {
        let joint = |at: usize| {
            let gap = self.gap_before(at);
            let rest = &self.words[at..];
            let is_in_a_number =
                gap.len() == 1 && rest[0].starts_with(|c: char| c.is_ascii_digit());
            let is_pause = |c: char| !c.is_whitespace() && !"-/\"'“”„‘’".contains(c);
            if self.phrases.begins(rest, &[Then]).is_some() || gap.contains(['&', '+']) {
                Some(Joint::Conjunction)
            } else if gap.contains('\n') {
                Some(Joint::Line)
            } else if self.is_list_number(at - 1) {
                None
            } else if (gap.contains(is_pause) && !is_in_a_number)
                || self.is_list_number(at)
                || gap.contains(" -")
                || self.phrases.begins(rest, &[SignOff]).is_some()
            {
                Some(Joint::Pause)
            } else {
                self.phrases.begins_with_a_verb(rest).then_some(Joint::Keyword)
            }
        };
        let places = 1..self.words.len().min(LONGEST_COMMAND + 1);
        places.filter_map(|at| Some((at, joint(at)?))).collect()
    }

    /// The `2` of `1. Take the key 2. Go to the hotel`.
    pub fn is_list_number(&self, at: usize) -> bool {
        self.words[at].chars().all(|it| it.is_ascii_digit())
            && self.gap_before(at + 1).starts_with(['.', ')'])
            && self.phrases.begins_with_a_verb(&self.words[at + 1..])
    }

    /// Whether any of its sentences is a command, other than a greeting.
    fn has_a_command(self) -> bool {
        let joints =
            self.joints().into_iter().filter(|(_, it)| *it >= Joint::Pause).map(|(at, _)| at);
        let ends = Vec::from_iter([0].into_iter().chain(joints).chain([self.words.len()]));
        let sentences =
            ends.windows(2).filter(|_| ends.len() > 2).map(|it| self.part(it[0]..it[1]));
        let mut commands = [self].into_iter().chain(sentences).filter_map(|it| it.command());
        commands.any(|it| it != Command::Enquire(Enquiry::Greeting))
    }

    /// The reading in which the first command ends here.
    fn part_at(self, at: usize, joint: Joint) -> Option<Reading> {
        let head = self.part(0..at);
        let first = head.strictly().clause().filter(|it| head.can_be_followed(it, joint))?;
        let tail =
            self.from(self.words.len() - self.phrases.past(&self.words[at..], &[Then]).len());
        let chain = |first| Some(Reading::Chain(first, tail.text().to_owned()));
        if joint == Joint::Keyword {
            let is_plain = |it: &Command| it.has_found() || tail.begins_as_taught(tail.words);
            return tail.strictly().command().filter(is_plain).and_then(|_| chain(first));
        }
        // In `go to lost and found and wait`, the name has not ended yet.
        let longer = self.part(0..(self.words.len() - tail.words.len() + 1).min(self.words.len()));
        let names = |it: &Command| it.target().map(Target::into_vec).unwrap_or_default();
        let is_in_a_name = !matches!(first, Command::Ask(..))
            && tail.strictly().command().is_none()
            && !self.phrases.begins_with_a_verb(tail.words)
            && !self.phrases.name_nothing(&longer.words[at..])
            && longer
                .strictly()
                .clause()
                .is_some_and(|it| names(&it).iter().any(|it| names(&first).contains(it)));
        if is_in_a_name {
            return None;
        } else if tail.has_a_command() || (joint == Joint::Conjunction && tail.answer().is_some()) {
            return chain(first);
        }
        let is_manners = self.phrases.are_all(tail.words, &[Courtesy, Greeting, SignOff]);
        let is_sign_off = self.phrases.begins(tail.words, &[SignOff]).is_some();
        let is_short = self.phrases.telling(tail.words).len() <= LONGEST_SIGN_OFF;
        // Chat that begins with `I'm going to sleep` goes on from there.
        let may_go_on = head.begins_as_taught(self.phrases.past(head.words, &[Courtesy]));
        match joint {
            _ if is_manners => Some(Reading::Command(first)),
            _ if matches!(first, Command::Ask(..)) => None,
            _ if !is_sign_off && joint != Joint::Line && tail.takes_back(&first) => None,
            Joint::Line if self.phrases.has(tail.words, Negation) => None,
            _ if !first.is_whole() => None,
            Joint::Conjunction if first.has_found() || may_go_on => chain(first),
            _ if matches!(first, Command::Answer(_)) || may_go_on || joint == Joint::Line => {
                Some(Reading::Command(first))
            }
            _ => (is_short && (is_sign_off || (first.has_found() && head.command().is_some())))
                .then_some(Reading::Command(first)),
        }
    }

    fn can_be_followed(&self, command: &Command, joint: Joint) -> bool {
        match command {
            Command::LeaveTown | Command::Enquire(Enquiry::Greeting) => false,
            // `1. Go to the pier` begins a list, and `a look` is no answer.
            Command::Answer(_) => {
                let is_number = self.words.iter().any(|it| it.starts_with(char::is_numeric));
                joint == Joint::Conjunction || (joint != Joint::Keyword && !is_number)
            }
            _ if joint == Joint::Keyword => command.has_found(),
            _ if command.is_verbatim() => false,
            other => other.is_whole() || other.target() == Some(Target::Unknown),
        }
    }

    /// Whether these words cast doubt on the command before them: `no, the lido`.
    fn takes_back(&self, command: &Command) -> bool {
        match command {
            Command::Answer(letter) => self.names_another_option(*letter),
            _ => {
                self.phrases
                    .find(self.words, &[Negation, Or])
                    .is_some_and(|(at, _)| at < LONGEST_SIGN_OFF)
                    || self.names_a_target_of(command)
            }
        }
    }

    /// `I'm hungry. Go to the cafe.`
    fn past_preamble(self, at: usize) -> Option<Reading> {
        let is_harmless = at <= LONGEST_PREAMBLE && !self.phrases.has(&self.words[..at], Negation);
        let rest = Some(self.from(at))
            .filter(|it| is_harmless && self.phrases.begins(it.words, &[Again]).is_none())?;
        let whole = rest.strictly().command().filter(Command::is_whole).map(Reading::Command);
        let reading = whole.or_else(|| {
            let mut readings =
                rest.joints().into_iter().filter_map(|(at, joint)| rest.part_at(at, joint));
            readings.next().filter(|it| matches!(it, Reading::Chain(..)) && rest.has_a_command())
        })?;
        let is_plain = match reading.clone().command()? {
            Command::Enquire(enquiry) => enquiry != Enquiry::Greeting,
            other => matches!(other.target(), Some(Target::One(_))),
        };
        (is_plain && !self.part(0..at).has_a_command()).then_some(reading)
    }
}
