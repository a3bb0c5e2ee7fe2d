//! Colours that are hard to read.

use crate::town::problem::Problems;
use crate::town::{Colour, Release};

pub fn check(release: &Release, problems: &mut Problems) {
    for (key, other, contrast) in release.town.theme.style.poor_contrasts() {
        let contrast = (contrast * 10.0).floor() / 10.0;
        let message = format!(
            "`{key}` and `{other}` have a contrast of {contrast:.1} to 1, which is hard to read; make \
             one lighter or darker, for {} or more",
            Colour::LEGIBLE
        );
        problems.warning(format!("theme.{key}"), message);
    }
}
