//! Sharing moves out into batches for the person at the table: each near one edge, with few crossings.

use serde::{Deserialize, Serialize};

use super::{Edge, Point, Segment};
use crate::town::Millimetres;

/// What two arrows that cross cost, in millimetres of walking between them.
const CROSSING: i32 = 6_000;
/// Planning takes the square of this, so a long update is planned a stretch of the walk at a time.
const MOST_TOGETHER: usize = 300;
const MOST_PASSES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Where the operator stands.
    pub edge: Edge,
    /// Positions among the update's moves.
    pub moves: Vec<usize>,
}

pub fn crossings(paths: &[Segment]) -> usize {
    (0..paths.len()).map(|at| paths[..at].iter().filter(|it| it.crosses(paths[at])).count()).sum()
}

/// In the order of one walk round the table.
pub fn plan(paths: &[Segment], size: usize, table: Millimetres) -> Vec<Batch> {
    let size = size.max(1);
    let mut batches = Vec::new();
    let middle = |at: &usize| paths[*at].at(0.5);
    let on_the_walk = |at: Point| {
        let edge = Edge::nearest(at, table);
        (edge as u8, at.dot(edge.reading()) as i32)
    };
    let mut all = Vec::from_iter(0..paths.len());
    all.sort_by_key(|at| on_the_walk(middle(at)));
    for stretch in all.chunks(MOST_TOGETHER.next_multiple_of(size)) {
        let cost = |a: &usize, b: &usize| {
            (middle(a) - middle(b)).length() as i32
                + CROSSING * i32::from(paths[*a].crosses(paths[*b]))
        };
        let costs_of = |a| Vec::from_iter(stretch.iter().map(|b| cost(a, b)));
        let costs = Vec::from_iter(stretch.iter().map(costs_of));
        let mut groups = vec![Vec::new(); stretch.len().div_ceil(size)];
        for (group, &at) in share_out(&costs, groups.len()).into_iter().zip(stretch) {
            groups[group].push(at);
        }
        batches.extend(groups.into_iter().map(|moves| {
            let centre = moves.iter().map(middle).fold(Point::default(), |sum, it| sum + it)
                * (1.0 / moves.len() as f64);
            (on_the_walk(centre), Batch { edge: Edge::nearest(centre, table), moves })
        }));
    }
    batches.sort_by_key(|(place, _)| *place);
    batches.into_iter().map(|(_, batch)| batch).collect()
}

/// Each move's group. They start in the order of the walk, and two swap whenever that costs less.
fn share_out(costs: &[Vec<i32>], groups: usize) -> Vec<usize> {
    let count = costs.len();
    let mut group = Vec::from_iter((0..count).map(|at| at * groups / count));
    // What each move costs in the company of each group.
    let mut within = vec![vec![0; groups]; count];
    for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
        within[a][group[b]] += costs[a][b];
    }
    for _ in 0..MOST_PASSES {
        let before = group.clone();
        for a in 0..count {
            let gain = |b: usize| {
                let x = group[a];
                let y = group[b];
                within[a][x] - within[a][y] + within[b][y] - within[b][x] + 2 * costs[a][b]
            };
            let others = (0..count).filter(|&b| group[b] != group[a]);
            let Some(b) = others.max_by_key(|&b| gain(b)).filter(|&b| gain(b) > 0) else {
                continue;
            };
            for (sums, costs) in within.iter_mut().zip(costs) {
                sums[group[a]] += costs[b] - costs[a];
                sums[group[b]] += costs[a] - costs[b];
            }
            group.swap(a, b);
        }
        if group == before {
            break;
        }
    }
    group
}
