use kurbo::{Affine, CubicBez, ParamCurve, Point, Rect, Shape};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, Uniform};

use super::*;
use crate::geometry::Field;

fn numbers(seed: u64, most: f64) -> impl FnMut() -> f64 {
    let (mut random, range) = (ChaCha8Rng::seed_from_u64(seed), Uniform::new(0.0, most).unwrap());
    move || range.sample(&mut random)
}

fn scribble(seed: u64) -> Outline {
    let mut next = numbers(seed, 1000.0);
    let mut polygon = |_| Contour::polygon(&[(); 5].map(|()| Point::new(next(), next())));
    Outline { contours: (0..3).map(&mut polygon).collect() }
}

#[test]
fn removing_overlaps_keeps_the_ink_and_leaves_one_layer() {
    for seed in 0..40 {
        let outline = scribble(seed);
        let (before, after) = (Polygons::new(&outline), Polygons::new(&outline.without_overlaps()));
        let mut next = numbers(seed + 1000, 1000.0);
        let points = (0..500).map(|_| Point::new(next(), next()));
        let wrong = points.filter(|point| after.winding(*point, None) != i32::from(before.winding(*point, None) != 0));
        assert!(wrong.count() <= 1, "seed {seed}"); // a point may fall in a speck
    }
}

#[test]
fn contours_that_do_not_cross_are_turned_or_dropped_by_the_fill_rule() {
    let square = |inset: f64| {
        Outline::from_path(&Rect::new(0.0, 0.0, 900.0, 900.0).inset(-inset).to_path(0.1)).contours.remove(0)
    };
    let backward = Outline { contours: vec![square(0.0).reversed(), square(100.0)] }.without_overlaps();
    assert_eq!((backward.topology(), backward.area().round()), ((1, 1), 320_000.0));
    assert_eq!(Outline { contours: vec![square(0.0), square(100.0)] }.without_overlaps().topology(), (1, 0));
}

#[test]
fn a_cubic_is_recovered_from_its_points() {
    let mut next = numbers(1, 0.5);
    for _ in 0..50 {
        let curve =
            CubicBez::new((0.0, 0.0), (0.0, 400.0 * (0.3 + next())), (600.0 * (0.7 - next()), 400.0), (600.0, 400.0));
        let points: Vec<_> = (0..=12).map(|step| curve.eval(f64::from(step) / 12.0)).collect();
        assert!(fit_cubic(&points, Vec2::new(0.0, 1.0), Vec2::new(1.0, 0.0)).1 < 1.5, "{curve:?}");
    }
}

#[test]
fn least_squares_solves_a_consistent_system_exactly() {
    let mut next = numbers(2, 30.0);
    let truth = [(); 30].map(|()| next());
    let mut equations = LeastSquares::new(truth.len(), 1e-9);
    for row in 0..120 {
        let terms = [row % 30, next() as usize, next() as usize].map(|unknown| (unknown, next() - 15.0));
        equations.add(&terms, terms.iter().map(|(unknown, factor)| truth[*unknown] * factor).sum(), 1.0 + next());
    }
    assert!(equations.solve().iter().zip(truth).all(|(found, wanted)| (found - wanted).abs() < 1e-6));
}

#[test]
fn a_field_holds_distances_and_its_edges_give_the_shape_back() {
    let circle = kurbo::Circle::new((32.0, 32.0), 20.0);
    let large = Outline::from_path(&(Affine::scale(100.0) * circle.to_path(1e-3)));
    let field = Field::new(&large.transformed(Affine::scale(0.01)));
    let distance = |point: Point| (20.0 - point.distance(circle.center)).clamp(-8.0, 8.0) as f32;
    assert!(field.0.iter().zip(Field::from_fn(distance).0).all(|(found, wanted)| (found - wanted).abs() < 0.05));
    for edges in [field.edges(), field.fine_edges()] {
        assert!((edges.outline().area() / circle.area() - 1.0).abs() < 0.005);
    }
}
