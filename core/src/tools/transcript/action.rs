//! What one line of a script does.

use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ids::{CharacterId, DestinationId, GroupId, QualityId};
use crate::protocol::from_word;
use crate::rules::{Channel, PlayTimes, Thrift};
use crate::time::{Span, TimeOfDay};
use crate::town::{Level, Period, Side};

/// What a script calls a player.
pub type Handle = String;

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// `ada joins nickname = "Zoë"`, or `ada registers` to wait for approval.
    Register {
        who: Handle,
        details: Value,
        approve: bool,
    },
    /// `ada > go mill`, or `ada@19:59 > go mill` for one that was acknowledged earlier.
    Text {
        who: Handle,
        text: String,
        received: Option<TimeOfDay>,
    },
    /// `ada =`, `mill =`, `town =`, `hub =` or `clock =`.
    Probe(String),
    Wait,
    Open {
        silently: bool,
        until: Option<TimeOfDay>,
    },
    Close {
        silently: bool,
        until: Option<TimeOfDay>,
    },
    Skip,
    End,
    Tune(Value),
    /// Publishes the town with one field changed or removed.
    Publish {
        path: String,
        value: Option<Value>,
    },
    Approve(Handle),
    SetHealth(Handle, u8),
    Move(Handle, DestinationId, Option<Side>),
    SetMuted(Handle, bool),
    SetGroup(Handle, Option<GroupId>),
    Remove(Handle),
    Write(Handle, String),
    /// To a player, or to everyone at a destination.
    SpeakAs(CharacterId, String, String),
    /// The town's, or a player's.
    SetQuality(Option<Handle>, QualityId, Level),
    SetPlayTimes(Handle, Option<PlayTimes>),
    SetChannel(Handle, Channel),
    SetThrift(Thrift),
    /// The host is down for this long.
    Down(Span),
    /// Outgoing texts wait, as if the gateway were slow.
    Hold,
    /// Waiting texts leave after all.
    Release,
    /// Waiting texts never leave.
    Expire,
}

impl FromStr for Action {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let (who, rest) = first_word(line);
        let (sign, rest) = first_word(rest);
        match (who, sign) {
            ("wait", "") => Ok(Self::Wait),
            ("staff" | "host", "!") => order(rest),
            (_, "=") => Ok(Self::Probe(who.to_owned())),
            (_, "joins" | "registers") => Ok(Self::Register {
                who: who.to_owned(),
                details: toml_table(rest)?,
                approve: sign == "joins",
            }),
            (_, ">") => {
                let (who, received) =
                    who.split_once('@').map_or((who, None), |(who, at)| (who, Some(at)));
                let received = received.map(parse).transpose()?;
                Ok(Self::Text { who: who.to_owned(), text: rest.to_owned(), received })
            }
            _ => Err(
                "write `ada joins`, `ada > text`, `ada < text`, `ada =`, `staff ! order` or `wait`"
                    .into(),
            ),
        }
    }
}

fn order(line: &str) -> Result<Action, String> {
    let (verb, rest) = first_word(line);
    let (who, more) = first_word(rest);
    let who = who.to_owned();
    let silently = rest.contains("silently");
    let until = || rest.split_once("until ").map(|(_, time)| parse(time)).transpose();
    Ok(match verb {
        "open" => Action::Open { silently, until: until()? },
        "close" => Action::Close { silently, until: until()? },
        "skip" => Action::Skip,
        "end" => Action::End,
        "set" => Action::Tune(toml_table(rest)?),
        "publish" => match rest.split_once('=') {
            Some((path, value)) => {
                let value = toml_table(&format!("value ={value}"))?["value"].take();
                Action::Publish { path: path.trim().to_owned(), value: Some(value) }
            }
            None if who == "without" => Action::Publish { path: more.to_owned(), value: None },
            None => return Err("write `publish PATH = VALUE` or `publish without PATH`".into()),
        },
        "approve" => Action::Approve(who),
        "health" => Action::SetHealth(who, parse(more)?),
        "move" => {
            let (to, side) = first_word(more);
            Action::Move(who, to.into(), (!side.is_empty()).then(|| word(side)).transpose()?)
        }
        "mute" | "unmute" => Action::SetMuted(who, verb == "mute"),
        "group" => Action::SetGroup(who, (!more.is_empty()).then(|| more.into())),
        "remove" => Action::Remove(who),
        "write" => Action::Write(who, more.to_owned()),
        "as" => {
            let (to, words) = first_word(more);
            Action::SpeakAs(who.as_str().into(), to.to_owned(), words.to_owned())
        }
        "quality" => match Vec::from_iter(rest.split_whitespace())[..] {
            [id, "=", level] => Action::SetQuality(None, id.into(), level.into()),
            [_, id, "=", level] => Action::SetQuality(Some(who), id.into(), level.into()),
            _ => return Err("write `quality tide = out`, or `quality ada debt = 3`".into()),
        },
        "times" if more == "any" => Action::SetPlayTimes(who, None),
        "times" => {
            let periods = more.split(',').map(|period| {
                let (from, to) = period
                    .split_once('-')
                    .ok_or("write play times like `12:00-14:00`, or `any`")?;
                Ok(Period { from: parse(from)?, to: parse(to)? })
            });
            Action::SetPlayTimes(who, PlayTimes::of(&periods.collect::<Result<Vec<_>, String>>()?))
        }
        "channel" => Action::SetChannel(who, word(more)?),
        "thrift" => Action::SetThrift(word(rest)?),
        "down" => Action::Down(parse(rest)?),
        "hold" => Action::Hold,
        "release" => Action::Release,
        "expire" => Action::Expire,
        _ => return Err(format!("there is no order `{verb}`; docs/transcripts.md lists them")),
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}

pub fn parse<T: FromStr<Err: ToString>>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|error: T::Err| error.to_string())
}

fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    from_word(text).map_err(|error| error.to_string())
}

/// `a = 1, b.c = "two"`.
pub fn toml_table(keys: &str) -> Result<Value, String> {
    let mut table: Value = toml::from_str(&format!("table = {{ {keys} }}")).map_err(|error| {
        format!("{}; write keys like `name = \"value\", other = 2`", error.message())
    })?;
    Ok(table["table"].take())
}
