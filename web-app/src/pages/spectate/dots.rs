//! A dot for each player, in a flock for each team. Which dot is whose is nobody's business, so as few
//! move as the sizes call for.

/// Past this, a dot stands for several players.
const MOST_DOTS: u32 = 600;
pub const WIDTH: f64 = 1_600.0;
pub const HEIGHT: f64 = 400.0;
/// Each dot is turned by this from the last, as a sunflower's seeds are.
const GOLDEN_ANGLE: f64 = 2.399_963;

#[derive(Clone, Default, PartialEq)]
pub struct Flocks {
    /// Each team's dots, from its middle outwards.
    teams: Vec<Vec<usize>>,
    made: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Dot {
    pub team: usize,
    pub at: [f64; 2],
}

impl Flocks {
    pub fn fit(&mut self, sizes: &[u32]) {
        let each = sizes.iter().sum::<u32>().div_ceil(MOST_DOTS).max(1);
        let wanted = Vec::from_iter(sizes.iter().map(|it| it.div_ceil(each) as usize));
        self.teams.resize(sizes.len(), Vec::new());
        let mut loose = Vec::new();
        for (team, &wanted) in self.teams.iter_mut().zip(&wanted) {
            loose.extend(team.drain(wanted.min(team.len())..));
        }
        for (team, &wanted) in self.teams.iter_mut().zip(&wanted) {
            team.resize_with(wanted, || {
                loose.pop().unwrap_or_else(|| {
                    self.made += 1;
                    self.made - 1
                })
            });
        }
    }

    /// Of a dot, such that all of them would fit in one flock.
    pub fn radius(&self) -> f64 {
        let all = self.teams.iter().map(Vec::len).sum::<usize>().max(30);
        HEIGHT / 2.0 / (1.25 * (all as f64).sqrt() + 1.0)
    }

    /// By their numbers. With `are_one`, they are all in one flock.
    pub fn dots(&self, are_one: bool) -> Vec<Option<Dot>> {
        let mut dots = vec![None; self.made];
        let spacing = 1.25 * self.radius();
        for (team, members) in self.teams.iter().enumerate() {
            let middle = if are_one { 0.5 } else { (team as f64 + 0.5) / self.teams.len() as f64 };
            for (nth, &dot) in members.iter().enumerate() {
                let nth = if are_one { dot } else { nth } as f64;
                let (sine, cosine) = (nth * GOLDEN_ANGLE).sin_cos();
                let out = spacing * (nth + 0.5).sqrt();
                dots[dot] = Some(Dot {
                    team,
                    at: [middle * WIDTH + out * cosine, HEIGHT / 2.0 + out * sine],
                });
            }
        }
        dots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_those_who_must_change_flocks() {
        let mut flocks = Flocks::default();
        flocks.fit(&[5, 5, 2]);
        let before = flocks.dots(false);
        flocks.fit(&[2, 5, 5]);
        assert_eq!(before.iter().zip(flocks.dots(false)).filter(|it| *it.0 != it.1).count(), 3);
        flocks.fit(&[3_000, 1, 0]);
        let dots = Vec::from_iter(flocks.dots(false).into_iter().flatten());
        assert_eq!(dots.len(), 501);
        assert!(dots.iter().all(|it| (0.0..HEIGHT).contains(&it.at[1])));
    }
}
