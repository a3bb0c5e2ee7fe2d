//! Lines of points: thinning them, smoothing them, and writing them as SVG.

use crate::protocol::board::Point;

/// The points that a line cannot do without, by Ramer, Douglas and Peucker's method.
pub fn corners(points: &[Point], tolerance: f64) -> Vec<Point> {
    let mut kept = Vec::from_iter((!points.is_empty()).then_some(0));
    let mut ahead = vec![points.len().saturating_sub(1)];
    while let (Some(&from), Some(&to)) = (kept.last(), ahead.last()) {
        let chord = points[to] - points[from];
        let strays = (from + 1..to).map(|at| {
            let offset = points[at] - points[from];
            let along = (offset.dot(chord) / chord.dot(chord).max(f64::EPSILON)).clamp(0.0, 1.0);
            ((offset - chord * along).length(), at)
        });
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((furthest, at)) if furthest > tolerance => ahead.push(at),
            _ => kept.extend(ahead.pop()),
        }
    }
    kept.into_iter().map(|at| points[at]).collect()
}

/// Each point moves towards its neighbours, but for the two ends and those that are fixed.
pub fn smooth(points: &mut [Point], passes: usize, is_fixed: impl Fn(Point) -> bool) {
    for _ in 0..passes {
        let before = points.to_vec();
        for (point, three) in
            points.iter_mut().skip(1).zip(before.windows(3)).filter(|it| !is_fixed(it.1[1]))
        {
            *point = (three[0] + three[1] * 2.0 + three[2]) * 0.25;
        }
    }
}

pub fn area(ring: &[Point]) -> f64 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a.cross(*b)).sum::<f64>().abs() / 2.0
}

/// To the nearest `1 / grain`.
pub fn path(points: &[Point], grain: f64) -> String {
    let rounded = |it: f64| (it * grain).round() / grain + 0.0;
    let pairs = points.iter().map(|it| format!("{} {}", rounded(it.x), rounded(it.y)));
    format!("M{}", Vec::from_iter(pairs).join(" "))
}
