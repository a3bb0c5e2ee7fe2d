//! Each setting has one home: the command line, the environment or `figurines.toml` if any of them
//! has it, and otherwise the database, where the console keeps it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use figurines_core::protocol::settings::{Key, Kind, Lock};
use figurines_core::town::{self, Closure, SourceFile};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Fault, Settings};
use crate::towns;

const TEMPLATE: &str = include_str!("template.toml");
const VARIABLES: [(&str, &str); 4] = [
    ("FIGURINES_GATEWAY_AUTH_TOKEN", "gateway.auth_token"),
    ("FIGURINES_GATEWAY_PASSWORD", "gateway.password"),
    ("FIGURINES_GATEWAY_SECRET", "gateway.secret"),
    ("FIGURINES_METRICS_TOKEN", "metrics_token"),
];

/// What has been set in the console.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    /// It goes up with each change.
    pub revision: u64,
    pub values: BTreeMap<Key, Value>,
    pub closures: Vec<Closure>,
    /// Open days that dark days and closures have taken from this run, or given back.
    pub day_change: i16,
}

#[derive(Clone, Default)]
pub struct Sources {
    /// The demo has none.
    file: Option<(PathBuf, Vec<u8>)>,
    /// By dotted key.
    fixed: BTreeMap<String, (Value, Lock)>,
    /// Whether `--town` names the town.
    pub has_town_folder: bool,
    pub stored: Stored,
}

/// It holds secrets.
impl std::fmt::Debug for Sources {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Sources(..)")
    }
}

impl Sources {
    /// Where the folder has no settings, it is given a commented file of defaults.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(Settings::FILE);
        if !path.exists() {
            crate::secrets::make_private(&path);
            towns::write(&path, TEMPLATE)?;
        }
        let file = towns::read(&path)?;
        let keys = town::read_keys::<Settings>(&file).map_err(|problems| {
            anyhow!("the settings cannot be used:\n{}", towns::listed(&problems))
        })?;
        let mut fixed = BTreeMap::new();
        for (name, value) in keys.as_object().into_iter().flatten() {
            match value.as_object() {
                None => drop(fixed.insert(name.clone(), (value.clone(), Lock::File))),
                Some(table) => fixed.extend(
                    table
                        .iter()
                        .map(|(key, it)| (format!("{name}.{key}"), (it.clone(), Lock::File))),
                ),
            }
        }
        for (variable, key) in VARIABLES {
            let value = std::env::var(variable).ok();
            fixed.extend(value.map(|it| (key.to_owned(), (it.into(), Lock::Environment))));
        }
        Ok(Self { file: Some((path, file.bytes.to_vec())), fixed, ..Self::default() })
    }

    pub fn fix_by_flag(&mut self, key: Key, value: &str) {
        self.fixed.insert(key.to_string(), (value.into(), Lock::CommandLine));
    }

    pub fn with(&self, stored: Stored) -> Self {
        Self { stored, ..self.clone() }
    }

    /// Whether this is a run whose set-up can be changed at all.
    pub fn demo_lock(&self) -> Option<Lock> {
        self.file.is_none().then_some(Lock::Demo)
    }

    pub fn lock(&self, key: Key) -> Option<Lock> {
        let fixed = |key: Key| Some(self.fixed.get(&key.to_string())?.1);
        // Whoever could change the address could have the secret sent to them.
        let has_fixed_secret = [Key::AuthToken, Key::Password, Key::Secret].map(fixed) != [None; 3];
        let with_secret = (key == Key::BaseUrl && has_fixed_secret).then_some(Lock::WithSecret);
        self.demo_lock().or(fixed(key)).or(with_secret)
    }

    /// Whether the file is no longer as it was read.
    pub fn is_file_edited(&self) -> bool {
        self.file
            .as_ref()
            .is_some_and(|(path, read)| std::fs::read(path).is_ok_and(|it| it != *read))
    }

    pub fn folder(&self) -> Option<&Path> {
        self.file.as_ref()?.0.parent()
    }

    /// For a server that starts, which names the file.
    pub fn settings(self) -> Result<Settings> {
        let file = self.file.as_ref().map(|it| it.0.display().to_string()).unwrap_or_default();
        self.checked().context(file)
    }

    pub fn checked(self) -> Result<Settings, Fault> {
        let stored = self.stored.values.iter().map(|(key, value)| (key.to_string(), value));
        let fixed = self.fixed.iter().map(|(key, (value, _))| (key.clone(), value));
        let mut all = json!({});
        for (key, value) in stored.chain(fixed) {
            *key.split('.').fold(&mut all, |table, name| &mut table[name]) = value.clone();
        }
        let read = town::read_settings(&SourceFile::new("settings.json", all.to_string()));
        let settings = read.map_err(|problems| {
            let first = problems.into_iter().next();
            let (key, why) = first.map(|it| (it.path, it.message)).unwrap_or_default();
            Fault { key, why }
        })?;
        Settings { sources: self, ..settings }.checked()
    }
}

impl Stored {
    /// Those of one run's calendar, which mean nothing to the next.
    pub fn forget_exceptions(&mut self) {
        self.values.remove(&Key::SpecialDays);
        self.closures.clear();
        self.day_change = 0;
    }

    /// Takes a value as it was typed. An empty one goes back to the default.
    pub fn set_typed(&mut self, key: Key, typed: &str) -> Result<(), Fault> {
        let typed = typed.trim();
        let value = match key.kind() {
            _ if typed.is_empty() => {
                return {
                    drop(self.values.remove(&key));
                    Ok(())
                };
            }
            Kind::Text | Kind::Secret | Kind::Calendar => typed.into(),
            Kind::Flag => (typed == "true").into(),
            Kind::List => typed.split([',', ';', ' ']).filter(|it| !it.is_empty()).collect(),
            Kind::Number => number(typed).ok_or_else(|| {
                Fault::new(
                    key,
                    "write a number with no signs or thousands marks, like 3000 or 0.04",
                )
            })?,
        };
        self.values.insert(key, value);
        Ok(())
    }
}

/// A comma may be the decimal mark, unless three digits after it leave that in doubt.
fn number(typed: &str) -> Option<Value> {
    let is_in_doubt = typed
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && !whole.starts_with('0'));
    let number: f64 = typed.replacen(',', ".", 1).parse().ok().filter(|_| !is_in_doubt)?;
    match number.fract() == 0.0 {
        true => Some((number as i64).into()),
        false => number.is_finite().then(|| number.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_it_was_meant_or_not_at_all() {
        let read = ["0.04", "0,04", "0,045", "3000", "3,000", "1,000.50", "£5", "inf"].map(number);
        assert_eq!(json!(read), json!([0.04, 0.04, 0.045, 3000, null, null, null, null]));
    }
}
