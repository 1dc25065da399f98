//! Sparse linear least squares, by a Cholesky factorisation that stores only each row's envelope.
//!
//! Equations that tie neighbours around a loop cost time in proportion to their number. Those that
//! reach across it lengthen rows, up to the cubic cost of a dense matrix.

/// The normal equations: each row from its first non-zero entry to the diagonal.
#[derive(Clone)]
pub struct LeastSquares {
    rows: Vec<Vec<f64>>,
    right: Vec<f64>,
}

impl LeastSquares {
    /// Each unknown is drawn to zero with the weight `damping`, which must be positive.
    pub fn new(unknowns: usize, damping: f64) -> Self {
        Self { rows: vec![vec![damping]; unknowns], right: vec![0.0; unknowns] }
    }

    /// Adds `weight · (Σ factor · x[unknown] − target)²` to what is minimised.
    pub fn add(&mut self, terms: &[(usize, f64)], target: f64, weight: f64) {
        for &(i, a) in terms {
            self.right[i] += weight * a * target;
            for &(j, b) in terms.iter().filter(|term| term.0 <= i) {
                // Rows are stored from the diagonal backward, so that they grow at their ends.
                let row = &mut self.rows[i];
                if row.len() <= i - j {
                    row.resize(i - j + 1, 0.0);
                }
                row[i - j] += weight * a * b;
            }
        }
    }

    pub fn solve(mut self) -> Vec<f64> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut x = self.right;
        for i in 0..x.len() {
            let (done, [row, ..]) = self.rows.split_at_mut(i) else { break };
            for back in (1..row.len()).rev() {
                let other = &done[i - back];
                row[back] = (row[back] - dot(&row[back + 1..], &other[1..])) / other[0];
            }
            row[0] = (row[0] - dot(&row[1..], &row[1..])).max(1e-12).sqrt();
            x[i] = (x[i] - (1..row.len()).map(|back| row[back] * x[i - back]).sum::<f64>()) / row[0];
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            x[i] /= row[0];
            (1..row.len()).for_each(|back| x[i - back] -= row[back] * x[i]);
        }
        x
    }
}
