//! A rising, piecewise linear map of one coordinate. Applied to x or y it keeps stems upright and bars level.

/// Pairs of a value and what it becomes. Beyond them, values keep their distance from the last.
#[derive(Clone, Debug, Default)]
pub struct Knots(Vec<(f64, f64)>);

impl Knots {
    /// Takes the pairs in order of importance: one that would not lie `apart` from those before it, and in the same
    /// order on both sides, is left out.
    pub fn new(pairs: impl IntoIterator<Item = (f64, f64)>, apart: f64) -> Self {
        let mut kept: Vec<(f64, f64)> = Vec::new();
        for (from, to) in pairs {
            if kept.iter().all(|knot| (knot.0 - from).abs() > apart && (knot.0 - from) * (knot.1 - to) >= 0.0) {
                kept.push((from, to));
            }
        }
        kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(kept)
    }

    /// This map and then another, which is linear between this one's knots.
    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|(from, to)| (*from, next.at(*to))).collect())
    }

    pub fn at(&self, value: f64) -> f64 {
        let next = self.0.partition_point(|knot| knot.0 < value);
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (value - a.0) / (b.0 - a.0),
            (Some(end), None) | (None, Some(end)) => end.1 + value - end.0,
            (None, None) => value,
        }
    }
}
