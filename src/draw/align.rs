//! The flow between two parents: `A(x + u) ≈ B(x − u)` at each half-way point `x`.

use kurbo::{Point, Vec2};

use crate::engine::{Engine, Input, Model};
use crate::error::Result;
use crate::geometry::Outline;
use crate::geometry::{Field, SIDE, bilinear};

/// Cells along each side of a flow.
const CELLS: usize = 16;
/// Times that the aligner refines its own result.
const ROUNDS: usize = 3;
/// Damped fixed-point iterations that invert a flow.
const ITERATIONS: usize = 8;

/// A coarse grid of shifts in pixels: all the x, then all the y.
#[derive(Clone, Debug)]
pub struct Flow(Vec<f32>);

impl Default for Flow {
    fn default() -> Self {
        Self(vec![0.0; 2 * CELLS * CELLS])
    }
}

impl Flow {
    /// Aligns pairs of outlines given in pixels.
    pub fn between(engine: &Engine, pairs: &[[Outline; 2]]) -> Result<Vec<Self>> {
        let [a, b] = [0, 1].map(|side| pairs.iter().flat_map(|pair| Field::new(&pair[side]).0).collect::<Vec<_>>());
        let size = 2 * CELLS * CELLS;
        let mut flows = vec![0.0; pairs.len() * size];
        for _ in 0..ROUNDS {
            let field = |name, values| Input::floats(name, &[1, SIDE, SIDE], values);
            let inputs = [field("a", &a), field("b", &b), Input::floats("flow", &[2, CELLS, CELLS], &flows)];
            flows = engine.run(Model::Aligner, pairs.len(), &inputs, size)?;
        }
        Ok(flows.chunks(size).map(|flow| Self(flow.to_vec())).collect())
    }

    /// The shift at a half-way point.
    pub fn at(&self, point: Point) -> Vec2 {
        let cell = (point.to_vec2() * (CELLS as f64 / SIDE as f64)).to_point();
        let (x, y) = self.0.split_at(CELLS * CELLS);
        Vec2::new(bilinear(x, CELLS, cell).into(), bilinear(y, CELLS, cell).into())
    }

    /// The half-way point `x` of a point `y` of the blend at `share`: `y = x + (2λ − 1)u(x)`.
    pub fn halfway(&self, point: Point, share: f64) -> Point {
        let lean = 2.0 * share - 1.0;
        let rounds = if lean == 0.0 { 0 } else { ITERATIONS };
        (0..rounds).fold(point, |x, _| x.lerp(point - lean * self.at(x), 0.6))
    }
}
