//! The way back from a field to polygons: marching squares.

use kurbo::Point;

use super::{Field, Polygons, SIDE};

impl Field {
    /// The loops along which the field is zero, in pixels. With y down, the ink is on the side of `turn_90`.
    pub fn edges(&self) -> Polygons {
        zero_crossings(SIDE, |x, y| self.0[y * SIDE + x])
    }

    /// The same on a grid twice as fine, between whose points the field is cubic.
    pub fn fine_edges(&self) -> Polygons {
        const FINE: usize = 2 * SIDE - 1;
        let doubled = |value: &dyn Fn(usize) -> f32, at: usize| {
            let near = |step: isize| value((at / 2).saturating_add_signed(step).min(SIDE - 1));
            if at.is_multiple_of(2) { near(0) } else { (9.0 * (near(0) + near(1)) - near(-1) - near(2)) / 16.0 }
        };
        let wide: Vec<f32> = (0..SIDE * FINE).map(|i| doubled(&|x| self.0[i / FINE * SIDE + x], i % FINE)).collect();
        let fine: Vec<f32> = (0..FINE * FINE).map(|i| doubled(&|y| wide[y * FINE + i % FINE], i / FINE)).collect();
        let mut polygons = zero_crossings(FINE, |x, y| fine[y * FINE + x]);
        for point in polygons.loops.iter_mut().flatten() {
            *point = Point::new(point.x / 2.0 + 0.25, point.y / 2.0 + 0.25);
        }
        polygons
    }
}

/// The border counts as paper, so that every loop closes.
fn zero_crossings(side: usize, value: impl Fn(usize, usize) -> f32) -> Polygons {
    const NONE: u32 = u32::MAX;
    let border = |at: usize| at == 0 || at == side - 1;
    let grid: Vec<f32> = (0..side * side)
        .map(|i| (i % side, i / side))
        .map(|(x, y)| if border(x) || border(y) { value(x, y).min(-0.01) } else { value(x, y) })
        .collect();
    // A crossing is named by its grid edge: twice the first point's index, plus one if it runs down.
    let mut next = vec![NONE; 2 * grid.len()];
    for cell in (0..side * (side - 1)).filter(|cell| cell % side < side - 1) {
        let corners = [cell, cell + 1, cell + side + 1, cell + side].map(|at| grid[at]);
        let inked = corners.map(|value| value > 0.0);
        let edges = [2 * cell, 2 * cell + 3, 2 * (cell + side), 2 * cell + 1];
        for from in (0..4).filter(|k| inked[*k] && !inked[(k + 1) % 4]) {
            // At a saddle, the cell's centre says whether the two inked corners are joined.
            let steps = if corners.iter().sum::<f32>() > 0.0 { [1, 2, 3] } else { [3, 2, 1] };
            if let Some(to) = steps.iter().map(|step| (from + step) % 4).find(|k| !inked[*k] && inked[(k + 1) % 4]) {
                next[edges[from]] = edges[to] as u32;
            }
        }
    }
    let mut loops = Vec::new();
    for start in 0..next.len() {
        let (mut points, mut edge) = (Vec::new(), start);
        while next[edge] != NONE {
            let (first, down) = (edge / 2, edge % 2 == 1);
            let t = f64::from(grid[first] / (grid[first] - grid[first + if down { side } else { 1 }]));
            let (x, y) = ((first % side) as f64 + 0.5, (first / side) as f64 + 0.5);
            points.push(if down { Point::new(x, y + t) } else { Point::new(x + t, y) });
            edge = std::mem::replace(&mut next[edge], NONE) as usize;
        }
        if !points.is_empty() {
            loops.push(points);
        }
    }
    Polygons { loops }
}
