//! One small case for each kind of fault. Outlines are SVG paths in units, anticlockwise with y up.

use kurbo::{BezPath, ParamCurve, ParamCurveNearest, Point};

use super::*;
use crate::anatomy::Anatomy;
use crate::correspond::Glyphs;
use crate::design::Mix;
use crate::draw::canvas::to_canvas;
use crate::geometry::{Field, Polygons, turn};
use crate::source::{Font, Measures};

const SANS_I: &str = "M200 0H360V1400H200Z";
const SLAB_I: &str = "M0 0H560V80H360V1320H560V1400H0V1320H200V80H0Z";
const ROUND_I: &str =
    "M280 0C324 0 360 36 360 80V1320C360 1364 324 1400 280 1400C236 1400 200 1364 200 1320V80C200 36 236 0 280 0Z";
const SANS_H: &str = "M200 0H360V630H1100V0H1260V1400H1100V770H360V1400H200Z";

fn outline(path: &str) -> Outline {
    Outline::from_path(&BezPath::from_svg(path).unwrap()).without_overlaps()
}

/// A font whose only letter is this I, and whose level strokes are so thick.
fn font(i: &str, bar: f64) -> Anatomy {
    let measures = Measures {
        slant: 0.0,
        baseline: 0.0,
        x_height: 1000.0,
        cap_height: 1400.0,
        ascender: 1500.0,
        descender: -400.0,
        stem: 160.0,
        bar,
    };
    let letters = [('I', (outline(i), 560.0))].into();
    Anatomy::of_letters(Proportions::new(measures, &letters), letters)
}

/// One glyph of two fonts, of which the first leads.
struct Case {
    parents: [Outline; 2],
    fonts: [Anatomy; 2],
    character: char,
}

impl Case {
    /// Glyphs of two sans fonts.
    fn new(a: &str, b: &str) -> Self {
        Self { parents: [a, b].map(outline), fonts: [SANS_I; 2].map(|i| font(i, 140.0)), character: 'H' }
    }

    /// The I of two fonts.
    fn of_stems(a: &str, b: &str) -> Self {
        Self { fonts: [a, b].map(|i| font(i, 140.0)), ..Self::new(a, b) }
    }

    fn glyphs(&self) -> Glyphs<'_> {
        let (outlines, fonts) = (self.parents.each_ref(), self.fonts.each_ref());
        Glyphs { character: Some(self.character), outlines, advances: [1500.0; 2], fonts, is_lone: false }
    }

    fn design(&self, share: f64) -> Design {
        Design::new(self.fonts.each_ref().map(|font| &font.proportions), share, &Mix::default(), 0)
    }

    fn matched(&self) -> Form {
        let bodies = self.glyphs().bodies().unwrap();
        bodies.form(&bodies.candidate(&|_, point| point).unwrap())
    }

    fn built(&self, form: &Form, share: f64) -> Outline {
        finish(&Draft::new(form, &self.design(share)).outline()).rounded()
    }

    fn blend(&self, share: f64) -> Outline {
        self.built(&self.matched(), share)
    }

    /// The first parent's glyph, weighed by the fonts' stems alone.
    fn whole(&self, share: f64) -> Outline {
        self.built(&Form { weights: None, ..self.glyphs().whole() }, share)
    }
}

/// The distinct values of one coordinate of the nodes.
fn levels(outline: &Outline, coordinate: fn(Point) -> f64) -> Vec<i32> {
    let values: std::collections::BTreeSet<_> =
        outline.segments().map(|segment| coordinate(segment.curve.p0).round() as i32).collect();
    values.into_iter().collect()
}

fn turns(outline: &Outline) -> Vec<f64> {
    let joins = outline
        .contours
        .iter()
        .flat_map(|contour| contour.segments.iter().zip(contour.segments.iter().cycle().skip(1)));
    joins.map(|(before, after)| turn(before.tangent(1.0), after.tangent(0.0))).collect()
}

/// How far the first outline strays from the second.
fn astray(a: &Outline, b: &Outline) -> f64 {
    let points = a.segments().flat_map(|segment| [0.0, 0.3, 0.6].map(|t| segment.curve.eval(t)));
    let distance = |point: Point| {
        b.segments().map(|segment| segment.curve.nearest(point, 0.01).distance_sq).fold(f64::INFINITY, f64::min)
    };
    points.map(distance).fold(0.0, f64::max).sqrt()
}

#[test]
fn detaching_and_reattaching_gives_back_the_parent() {
    let sans = Anatomy::new(&Font::open("fonts/Lato-Regular.ttf").unwrap());
    for name in
        ["Vollkorn-Regular.ttf", "EBGaramond12-Regular.otf", "LeagueMono-Regular.otf", "DancingScript-Regular.otf"]
    {
        let font = Anatomy::new(&Font::open(format!("fonts/{name}")).unwrap());
        let (design, mut parts) = (Design::new([&font.proportions, &sans.proportions], 1.0, &Mix::default(), 0), 0);
        for (letter, (own, advance)) in &font.letters {
            let outlines = [own, &sans.letters[letter].0];
            let form = Glyphs {
                character: Some(*letter),
                outlines,
                advances: [*advance; 2],
                fonts: [&font, &sans],
                is_lone: false,
            }
            .whole();
            let again = Draft::new(&form, &design).outline();
            let error = astray(own, &again).max(astray(&again, own));
            assert!(error < 10.0, "{name} {letter} {error}");
            parts += form.template.sites.len();
        }
        assert_eq!(parts > 130, name.starts_with(['V', 'E']), "{name} has {parts} parts");
    }
}

#[test]
fn half_a_serif_is_smaller_both_ways_and_the_same_on_every_corner_whichever_parent_leads() {
    for blend in [Case::of_stems(SLAB_I, SANS_I).blend(0.5), Case::of_stems(SANS_I, SLAB_I).blend(0.5)] {
        assert_eq!(levels(&blend, |point| point.x), [85, 200, 360, 475]);
        assert_eq!(levels(&blend, |point| point.y), [0, 53, 1347, 1400]);
        assert_eq!(blend.segments().count(), 12);
    }
}

#[test]
fn a_round_end_takes_a_level_serif_and_is_round_again_without_it() {
    let case = Case::of_stems(ROUND_I, SLAB_I);
    assert_eq!(levels(&case.blend(0.5), |point| point.y), [0, 53, 1347, 1400]);
    assert!(astray(&case.blend(1.0), &case.parents[0]) < 2.0);
}

#[test]
fn a_sans_letter_taken_whole_gets_the_serifs_of_the_matched_ones() {
    let case = Case { parents: [SANS_H; 2].map(outline), ..Case::of_stems(SANS_I, SLAB_I) };
    assert_eq!(levels(&case.whole(0.5), |point| point.x), [85, 200, 360, 475, 985, 1100, 1260, 1375]);
    assert_eq!(levels(&case.whole(0.5), |point| point.y), [0, 53, 630, 770, 1347, 1400]);
}

#[test]
fn a_tall_bracket_fits_a_short_stem_without_folding_back() {
    let bracketed = "M0 0H560V100C400 100 360 200 360 500V900C360 1200 400 1300 560 1300V1400H0V1300C160 1300 200 1200 200 900V500C200 200 160 100 0 100Z";
    let case =
        Case { parents: ["M200 0H360V80H900V240H360V1400H200Z"; 2].map(outline), ..Case::of_stems(SANS_I, bracketed) };
    let whole = Draft::new(&case.glyphs().whole(), &case.design(0.0)).outline();
    assert!(whole.bounds().x0 < 100.0 && !Polygons::new(&whole).crosses(), "{whole:?}");
}

#[test]
fn a_hairline_serif_and_a_slab_make_one_serif_and_not_a_stair() {
    let slab = "M0 0H900V280H720V1120H900V1400H0V1120H180V280H0Z";
    let blend = Case::of_stems("M0 0H560V20H320V1380H560V1400H0V1380H240V20H0Z", slab).blend(0.5);
    assert_eq!(levels(&blend, |point| point.y), [0, 150, 1250, 1400]);
}

#[test]
fn diagonals_of_unlike_slopes_stay_straight() {
    let blend =
        Case::new("M500 0H600L1100 1400H1020L550 90L80 1400H0Z", "M500 0H1000L1500 1400H1080L750 480L420 1400H0Z")
            .blend(0.5);
    assert_eq!(blend.segments().map(|segment| segment.is_line).collect::<Vec<_>>(), [true; 7]);
}

#[test]
fn a_corner_and_a_round_make_a_smaller_round_without_kinks() {
    let round = "M100 0H900C955 0 1000 45 1000 100V1300C1000 1355 955 1400 900 1400H100C45 1400 0 1355 0 1300V100C0 45 45 0 100 0Z";
    let blend = Case::new("M0 0H1000V1400H0Z", round).blend(0.5);
    assert!(turns(&blend).iter().all(|angle| angle.abs() < 0.01), "{:?}", turns(&blend));
    assert_eq!((blend.segments().count(), blend.segments().filter(|segment| segment.is_line).count()), (8, 4));
}

#[test]
fn a_spur_is_the_leads_own_or_absent_and_never_a_bump() {
    let spurred = "M200 0H360V640L500 700L360 760V1400H200Z";
    assert_eq!(Case::new(SANS_I, spurred).blend(0.5).segments().count(), 4);
    let kept = Case::new(spurred, SANS_I).blend(0.5);
    assert!(kept.segments().count() == 7 && kept.bounds().x1 > 420.0, "{kept:?}");
}

#[test]
fn the_nodes_are_the_same_at_every_lambda() {
    for case in [Case::of_stems(SANS_I, SLAB_I), Case::of_stems(ROUND_I, SLAB_I), Case::new(SLAB_I, SANS_H)] {
        for form in [case.matched(), case.glyphs().whole()] {
            let nodes = |share| Draft::new(&form, &case.design(share)).outline().segments().count();
            assert!([0.0, 0.3, 0.9, 1.0].iter().all(|share| nodes(*share) == nodes(0.5)));
        }
    }
}

#[test]
fn a_letter_taken_whole_gets_the_blends_stems_and_keeps_its_heights() {
    let fonts = [font("M0 0H300V1400H0Z", 260.0), font("M0 0H100V1400H0Z", 100.0)];
    let heavy = "M0 0H300V600H800V0H1100V1400H800V860H300V1400H0Z";
    let whole = Case { fonts, ..Case::new(heavy, "M0 0H100V1400H0Z M1000 0H1100V1400H1000Z") }.whole(0.5);
    let ([a, b, c, d], [0, bottom, top, 1400]) =
        (&levels(&whole, |point| point.x)[..], &levels(&whole, |point| point.y)[..])
    else {
        panic!("{whole:?}")
    };
    assert!([b - a - 200, d - c - 200, top - bottom - 180].iter().all(|error| error.abs() <= 1), "{whole:?}");
}

#[test]
fn the_other_parents_tail_does_not_push_the_stems_of_a_whole_letter_outward() {
    let case = Case::new("M200 0H1200V1400H1040V140H360V1400H200Z", "M0 0H1200V1400H1040V140H360V1400H200V80H0Z");
    assert_eq!(levels(&case.whole(0.5), |point| point.x), [200, 360, 1040, 1200]);
}

#[test]
fn a_flat_dash_and_a_deep_one_stay_within_their_parents() {
    let case = Case { character: '—', ..Case::new("M0 600H1500V620H0Z", "M0 500H1500V800H0Z M50 550V750H1450V550Z") };
    assert!(case.built(&case.glyphs().whole(), 0.5).bounds().width() < 1520.0);
}

#[test]
fn thinning_does_not_pinch_a_narrow_join_off() {
    let fonts = [font("M0 0H400V1400H0Z", 300.0), font("M0 0H60V1400H0Z", 60.0)];
    let case = Case {
        fonts,
        ..Case::new("M0 0H400L400 660L420 700L900 0H1400L460 720L1400 1400H900L420 760L400 780V1400H0Z", SANS_H)
    };
    let thinned = Draft::new(&case.glyphs().whole(), &case.design(0.5)).outline();
    assert!(!Polygons::new(&thinned).crosses());
    assert!((2.0 * thinned.weight() / (case.parents[0].weight() + case.parents[1].weight()) - 1.0).abs() < 0.15);
}

/// The drawing of a shape in the frame of a letter as wide as `SANS_H`.
fn drawing(path: &str, design: &Design) -> Drawing {
    let to_field = to_canvas(&design.natural.measures, 730.0);
    Drawing::new(Field::new(&outline(path).transformed(to_field)), to_field)
}

/// A letter after it has followed a drawing. At the share 0 it is one that the other parent lacks.
fn followed(letter: &str, drawn: &str, share: f64) -> Outline {
    let case = Case::new(letter, letter);
    let (form, design) = (Glyphs { is_lone: share == 0.0, ..case.glyphs() }.whole(), case.design(share));
    Draft::new(&form, &design).following(&drawing(drawn, &design)).outline()
}

#[test]
fn the_drawing_deepens_the_middle_of_an_m_whose_edges_stay_straight() {
    let m = |vertex: u32| {
        let above = vertex + 230;
        format!("M200 0H360V1130L680 {vertex}H780L1100 1130V0H1260V1400H1080L730 {above}L380 1400H200Z")
    };
    let moved = followed(&m(560), &m(330), 0.0);
    assert!(moved.segments().count() == 13 && moved.segments().all(|segment| segment.is_flat()), "{moved:?}");
    assert!((300..400).contains(&levels(&moved, |point| point.y)[1]), "{moved:?}");
}

#[test]
fn a_tail_that_the_drawing_lacks_is_kept() {
    let counter = "M360 140V1260H1100V140Z";
    let q = format!("M200 0H650V-260H810V0H1260V1400H200Z {counter}");
    let moved = followed(&q, &format!("M200 0H1260V1400H200Z {counter}"), 0.0);
    assert!(moved.bounds().y0 < -130.0, "{moved:?}");
}

#[test]
fn a_letter_that_thinning_has_twisted_is_fitted_afresh() {
    let black = "M200 0H560V560H900V0H1260V1400H900V840H560V1400H200Z";
    let fonts = [font("M100 0H460V1400H100Z", 280.0), font(SANS_I, 140.0)];
    let case = Case { fonts, ..Case::new(black, SANS_H) };
    let (form, design) = (case.glyphs().whole(), case.design(0.0));
    let mut twisted = Draft::new(&form, &design).into_body();
    twisted.outline = twisted.outline.map(|point| Point::new(point.x + 0.8 * (point.y - 700.0), point.y));
    let moved = Draft::with_body(&form, &design, twisted).following(&drawing(SANS_H, &design)).outline();
    let [a, b, c, d] = levels(&moved, |point| point.x)[..] else { panic!("{moved:?}") };
    assert!([b - a, d - c].iter().all(|stem| (stem - 160).abs() <= 16), "{moved:?}");
}

#[test]
fn the_drawing_moves_a_bar_which_stays_level_and_as_thick_and_leaves_the_stems_upright() {
    // The bar is at 630 and drawn at 750, and has less of a say half-way.
    for (share, wanted) in [(0.0, 731..770), (0.5, 715..740)] {
        let moved = followed(SANS_H, "M200 0H360L390 750H1100V0H1260V1400H1100V890H390L360 1400H200Z", share);
        let ([a, b, c, d], [0, bottom, top, 1400]) =
            (&levels(&moved, |point| point.x)[..], &levels(&moved, |point| point.y)[..])
        else {
            panic!("{moved:?}")
        };
        assert!(wanted.contains(bottom) && (top - bottom - 140).abs() <= 3, "{bottom} {top}");
        assert!([b - a, d - c].iter().all(|stem| (stem - 160).abs() <= 1), "{moved:?}");
    }
}

#[test]
fn finishing_adds_nodes_at_extrema_and_drops_the_specks_of_a_crossing() {
    let arch = finish(&outline("M0 0H1000C1000 900 0 900 0 0Z"));
    assert_eq!(levels(&arch, |point| point.y), [0, 675]);
    let looped = Outline::from_path(&BezPath::from_svg("M0 0H400V1000L180 1440H220L0 1000Z").unwrap());
    assert_eq!(finish(&looped).topology(), (1, 0));
}

#[test]
fn a_dot_is_not_widened_with_its_letter() {
    let j = "M0 -400H500V1000H340V-260H0Z M340 1200H500V1360H340Z";
    let whole = Case { character: 'j', ..Case::new(j, "M0 0H1100V1000H940V140H0Z") }.whole(0.5);
    let dot = whole.contours.iter().map(|contour| contour.bounds()).find(|bounds| bounds.y0 > 1000.0).unwrap();
    assert!(whole.bounds().width() > 640.0 && dot.width() < 1.05 * dot.height().max(160.0), "{whole:?}");
}
