//! What leads to what in a story: who changes each quality, and what waits on it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::town::condition::named_in;
use crate::town::draft::{Draft, Key};
use crate::town::{TextType, end_of_name};

/// From a cause to what it bears on.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Causes(BTreeSet<(Key, Key)>);

/// The kinds of item that the whole story turns on. All else is content.
const PIVOTS: [&str; 5] = ["vote", "qualities", "turning_point", "ending", "epilogue"];

impl Causes {
    pub fn of(draft: &Draft) -> Self {
        let mut links = BTreeSet::new();
        for (key, item) in
            draft.iter().filter(|it| !matches!(it.0.parts()[0], "translation" | "pictures"))
        {
            let Some(shape) = key.shape() else { continue };
            let mut value = Value::clone(&item.value);
            shape.each_text(&mut value, "", &mut |text_type, under, text| {
                let conditions = match text_type {
                    TextType::Condition => vec![&**text],
                    TextType::Template => {
                        let tests = text.split('{').filter(|it| it.starts_with("if "));
                        tests.filter_map(|it| it.get(3..end_of_name(it)?)).collect()
                    }
                    _ => Vec::new(),
                };
                let read = conditions.into_iter().flat_map(named_in);
                links.extend(
                    read.map(|(kind, id)| (Key::new(kind, &id.to_lowercase()), key.clone())),
                );
                match (text_type, under) {
                    (
                        TextType::Id(kind),
                        "set" | "add" | "copy" | "collect" | "quality" | "dilemma" | "mission"
                        | "open" | "close",
                    ) => {
                        links.insert((key.clone(), Key::new(kind, text)));
                    }
                    (
                        TextType::Id(kind),
                        "after_failing" | "after_completing" | "from" | "most" | "fewest"
                        | "variety" | "largest" | "highest" | "collects",
                    ) => {
                        links.insert((Key::new(kind, text), key.clone()));
                    }
                    _ => {}
                }
            });
        }
        links.retain(|(from, to)| {
            from != to && draft.get(from).is_some() && draft.get(to).is_some()
        });
        Self(links)
    }

    pub fn links(&self) -> impl Iterator<Item = &(Key, Key)> {
        self.0.iter()
    }

    pub fn leading_to(&self, key: &Key) -> Vec<Key> {
        self.0.iter().filter(|it| it.1 == *key).map(|it| it.0.clone()).collect()
    }

    pub fn following_from(&self, key: &Key) -> Vec<Key> {
        self.0.iter().filter(|it| it.0 == *key).map(|it| it.1.clone()).collect()
    }

    /// The pivots that lead to one, however indirectly, and those that it leads to.
    pub fn thread(&self, key: &Key) -> BTreeSet<Key> {
        let mut thread = BTreeSet::from([key.clone()]);
        for step in [Self::leading_to, Self::following_from] {
            let mut seen = BTreeSet::new();
            let mut ahead = vec![key.clone()];
            while let Some(next) = ahead.pop() {
                ahead.extend(
                    step(self, &next)
                        .into_iter()
                        .filter(|it| is_pivot(it) && seen.insert(it.clone())),
                );
            }
            thread.append(&mut seen);
        }
        thread
    }

    /// The pivots, each after those that lead to it, with the endings and then the epilogues last.
    pub fn columns(&self, draft: &Draft) -> Vec<Vec<Key>> {
        let members = |kinds: &[&str]| {
            Vec::from_iter(kinds.iter().flat_map(|it| draft.members(it)).map(|it| it.0.clone()))
        };
        let mut depths = BTreeMap::new();
        let turning = members(&PIVOTS[..3]);
        turning.iter().for_each(|key| _ = self.depth(key, &mut depths));
        let mut columns = Vec::<Vec<Key>>::new();
        for key in turning {
            columns.resize(columns.len().max(depths[&key] + 1), Vec::new());
            columns[depths[&key]].push(key);
        }
        columns.extend([members(&["ending"]), members(&["epilogue"])]);
        columns.retain(|it| !it.is_empty());
        // Each lies level with what it is linked to, so that few links cross.
        for pass in [1, 0, 1] {
            for at in 0..columns.len() {
                let heights = BTreeMap::from_iter(columns.iter().flat_map(|column| {
                    column
                        .iter()
                        .enumerate()
                        .map(|(nth, key)| (key.clone(), 1_000 * nth / column.len()))
                }));
                let level = |key: &Key| {
                    let linked = if pass == 1 && at > 0 {
                        self.leading_to(key)
                    } else {
                        self.following_from(key)
                    };
                    let linked =
                        Vec::from_iter(linked.iter().filter_map(|it| heights.get(it).copied()));
                    linked.iter().sum::<usize>().checked_div(linked.len()).unwrap_or(1_000)
                };
                if !matches!(columns[at][0].kind(), "ending" | "epilogue") {
                    columns[at].sort_by_cached_key(level);
                }
            }
        }
        columns
    }

    /// A loop is cut where it closes.
    fn depth(&self, key: &Key, depths: &mut BTreeMap<Key, usize>) -> usize {
        if let Some(&known) = depths.get(key) {
            return known;
        }
        depths.insert(key.clone(), 0);
        let causes = self.leading_to(key).into_iter().filter(|it| PIVOTS[..3].contains(&it.kind()));
        let depth = causes.map(|it| self.depth(&it, depths) + 1).max().unwrap_or(0);
        depths.insert(key.clone(), depth);
        depth
    }
}

pub fn is_pivot(key: &Key) -> bool {
    PIVOTS.contains(&key.kind())
}
