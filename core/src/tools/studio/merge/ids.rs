//! Before three drafts can be compared, they must call each item the same.

use crate::town::draft::Draft;

/// Something that has been renamed in one of them.
pub struct Lineage {
    pub path: String,
    pub formers: Vec<String>,
    /// Our id for it, if they have given it another.
    pub ours: Option<String>,
}

/// Takes the base, ours and theirs. Gives the lineages on which they did not agree.
pub fn agree(sides: &mut [Draft; 3]) -> Vec<Lineage> {
    let mut lineages = Vec::new();
    // An owner comes before its parts, whose paths it changes.
    for depth in [1, 3, 5] {
        for (list, ids) in families(sides, depth) {
            let id_in = |side: &Draft, likely: Option<usize>| {
                let has = |at: &usize| !side.at(&format!("{list}.{}", ids[*at])).is_null();
                let listed =
                    ids.iter().position(|id| !side.former_ids(&format!("{list}.{id}")).is_empty());
                listed.or(likely.filter(has)).or_else(|| (0..ids.len()).find(has))
            };
            let likely = id_in(&sides[0], None);
            let [base, ours, theirs] =
                sides.each_ref().map(|side| Some(&ids[id_in(side, likely)?]));
            let is_ours_new = base.is_some() && ours.is_some() && ours != base;
            let chosen =
                if is_ours_new && (theirs == base || theirs.is_none()) { ours } else { theirs };
            let Some(id) = chosen.or(ours).or(base) else { continue };
            let path = format!("{list}.{id}");
            let formers = Vec::from_iter(ids.iter().filter(|it| *it != id).cloned());
            let mut is_news = false;
            for (side, own) in sides.iter_mut().zip([base, ours, theirs]) {
                if side.former_ids(&path).len() < formers.len() {
                    is_news = true;
                    if own.is_some_and(|it| it != id) {
                        make_way(side, &list, id);
                    }
                    formers.iter().for_each(|former| side.call(&list, former, id));
                }
            }
            if is_news || chosen.is_none() || ours.is_none() {
                let ours = ours.filter(|it| is_ours_new && *it != id).cloned();
                lineages.push(Lineage { path, formers, ours });
            }
        }
    }
    lineages
}

/// Each list, with all the ids that one of its members has had.
fn families(sides: &[Draft; 3], depth: usize) -> Vec<(String, Vec<String>)> {
    let mut families = Vec::<(String, Vec<String>)>::new();
    for side in sides {
        for (key, _) in side.under("renamed").filter(|it| it.0.id().matches('.').count() == depth) {
            let (list, id) = key.id().rsplit_once('.').unwrap_or_default();
            let own = Vec::from_iter(
                side.former_ids(key.id()).into_iter().chain([id]).map(str::to_owned),
            );
            let is_kin = |it: &mut (String, Vec<String>)| {
                it.0 == list && it.1.iter().any(|id| own.contains(id))
            };
            let mut ids = Vec::from_iter(families.extract_if(.., is_kin).flat_map(|it| it.1));
            ids.extend(own);
            ids.sort();
            ids.dedup();
            families.push((list.to_owned(), ids));
        }
    }
    families
}

/// For something new that has taken the id that the other side has renamed an item to.
fn make_way(side: &mut Draft, list: &str, id: &str) {
    let is_free = |id: &String| side.at(&format!("{list}.{id}")).is_null();
    if !is_free(&id.to_owned())
        && let Some(free) = (2..).map(|nth| format!("{id}-{nth}")).find(is_free)
    {
        side.call(list, id, &free);
    }
}
