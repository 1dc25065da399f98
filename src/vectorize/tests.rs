//! One small case for each kind of fault. Outlines are SVG paths in units, anticlockwise with y up.

use kurbo::{BezPath, Point};

use super::*;
use crate::draw::Flow;
use crate::geometry::{Polygons, turn};
use crate::raster::Field;

const SANS_I: &str = "M200 0H360V1400H200Z";
const SLAB_I: &str = "M0 0H560V80H360V1320H560V1400H0V1320H200V80H0Z";
const CLOSED_P: &str = "M0 0H160V600H900V1400H0Z M160 740V1260H740V740Z";
const OPEN_P: &str = "M0 0H160V1260H740V740H320V600H900V1400H0Z";

fn outline(path: &str) -> Outline {
    Outline::from_path(&BezPath::from_svg(path).unwrap()).without_overlaps()
}

fn measures(stem: f64, bar: f64) -> Measures {
    Measures {
        slant: 0.0,
        baseline: 0.0,
        x_height: 1000.0,
        cap_height: 1400.0,
        ascender: 1500.0,
        descender: -400.0,
        stem,
        bar,
    }
}

struct Case {
    parents: [Outline; 2],
    measures: [Measures; 2],
}

impl Case {
    fn new(a: &str, b: &str) -> Self {
        Self { parents: [a, b].map(outline), measures: [measures(160.0, 140.0); 2] }
    }

    fn setting(&self, share: f64) -> Setting<'_> {
        Setting {
            parents: &self.parents,
            advances: self.parents.each_ref().map(|outline| outline.bounds().x1),
            measures: &self.measures,
            frame: Frame::new(self.parents.each_ref()),
            share,
            character: Some('H'),
        }
    }

    fn plan(&self) -> GlyphPlan {
        let kinship =
            Kinship { may_cut: true, unlike_cases: None, bolder: self.measures[0].bar / self.measures[1].bar };
        GlyphPlan::new(&self.parents, None, kinship, &self.setting(0.5).frame, &Flow::default())
    }

    fn blend(&self, share: f64) -> Outline {
        let plan = self.plan();
        assert!(!plan.switches());
        finish(&plan.draft(&self.setting(share), 0).outline, self.parents[0].topology() != self.parents[1].topology())
            .rounded()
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

#[test]
fn half_a_serif_is_half_as_long_and_all_are_as_thick_as_the_parents() {
    let blend = Case::new(SANS_I, SLAB_I).blend(0.5);
    assert_eq!(levels(&blend, |point| point.x), [100, 200, 360, 460]);
    assert_eq!(levels(&blend, |point| point.y), [0, 80, 1320, 1400]);
    assert_eq!(blend.segments().count(), 12);
}

#[test]
fn a_hairline_serif_and_a_slab_make_one_serif_and_not_a_stair() {
    let blend =
        Case::new("M0 0H560V20H320V1380H560V1400H0V1380H240V20H0Z", "M0 0H900V280H720V1120H900V1400H0V1120H180V280H0Z")
            .blend(0.5);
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
fn a_gap_in_one_parent_opens_half_way_and_is_never_a_sliver() {
    let case = Case::new(CLOSED_P, OPEN_P);
    let half = case.blend(0.5);
    assert_eq!((half.topology(), &levels(&half, |point| point.x)[..3]), ((1, 0), &[0, 160, 240][..]));
    assert_eq!(case.blend(0.95).topology(), (1, 1));
}

#[test]
fn the_nodes_are_the_same_at_every_lambda() {
    for case in [Case::new(SANS_I, SLAB_I), Case::new(SLAB_I, CLOSED_P)] {
        let nodes = |share| {
            case.plan()
                .draft(&case.setting(share), 0)
                .outline
                .segments()
                .map(|segment| segment.is_line)
                .collect::<Vec<_>>()
        };
        assert!([0.0, 0.3, 0.9, 1.0].iter().all(|share| nodes(*share) == nodes(0.5)));
    }
}

#[test]
fn a_letter_taken_whole_gets_the_blends_stems_and_keeps_its_heights() {
    let mut case =
        Case::new("M0 0H300V600H800V0H1100V1400H800V860H300V1400H0Z", "M0 0H100V1400H0Z M1000 0H1100V1400H1000Z");
    case.measures = [measures(300.0, 260.0), measures(100.0, 100.0)];
    let whole = GlyphPlan::Chosen { side: 0, is_only: true }.draft(&case.setting(0.5), 0).outline;
    let (xs, ys) = (levels(&whole, |point| point.x), levels(&whole, |point| point.y));
    let stems = [xs[1] - xs[0], xs[xs.len() - 1] - xs[xs.len() - 2]];
    assert!(stems.iter().all(|stem| (190..=215).contains(stem)), "{xs:?}");
    assert_eq!((ys[0], ys[ys.len() - 1]), (0, 1400));
}

#[test]
fn the_other_parents_serifs_do_not_push_the_stems_of_a_whole_letter_outward() {
    let case = Case::new("M200 0H1200V1400H1040V140H360V1400H200Z", "M0 0H1200V1400H1040V140H360V1400H200V80H0Z");
    let whole = GlyphPlan::Chosen { side: 0, is_only: true }.draft(&case.setting(0.5), 0).outline;
    assert_eq!(levels(&whole, |point| point.x), [200, 360, 1040, 1200]);
}

#[test]
fn thinning_does_not_pinch_a_narrow_join_off() {
    let mut case =
        Case::new("M0 0H400L400 660L420 700L900 0H1400L460 720L1400 1400H900L420 760L400 780V1400H0Z", SANS_I);
    case.measures = [measures(400.0, 300.0), measures(60.0, 60.0)];
    let thinned = GlyphPlan::Chosen { side: 0, is_only: false }.draft(&case.setting(0.5), 0).outline;
    assert!(!Polygons::new(&thinned).crosses());
    assert!((2.0 * thinned.weight() / (case.parents[0].weight() + case.parents[1].weight()) - 1.0).abs() < 0.05);
}

#[test]
fn the_drawing_moves_a_bar_which_stays_level_and_as_thick() {
    let h = |bar: i32| format!("M0 0H160V{bar}H900V0H1060V1400H900V{top}H160V1400H0Z", top = bar + 140);
    let case = Case::new(&h(630), &h(630));
    let setting = case.setting(0.5);
    let drawing = Drawing { field: Field::new(&outline(&h(690)).transformed(setting.frame.to_field(0.5))), inset: 0.0 };
    let moved = fitted(&Draft { certainty: 0.0, ..case.plan().draft(&setting, 0) }, &drawing, &setting);
    let [0, bottom, top, 1400] = levels(&moved, |point| point.y)[..] else { panic!("{moved:?}") };
    assert!(bottom > 670 && (top - bottom - 140).abs() <= 1, "{bottom} {top}");
    assert_eq!(levels(&moved, |point| point.x), [0, 160, 900, 1060]);
}

#[test]
fn finishing_adds_nodes_at_extrema_and_drops_the_specks_of_a_crossing() {
    let arch = finish(&outline("M0 0H1000C1000 900 0 900 0 0Z"), false);
    assert_eq!(levels(&arch, |point| point.y), [0, 675]);
    let looped = Outline::from_path(&BezPath::from_svg("M0 0H400V1000L180 1440H220L0 1000Z").unwrap());
    assert_eq!(finish(&looped, false).topology(), (1, 0));
}

#[test]
fn the_remnant_of_a_spur_is_smoothed_away_and_a_serif_is_not() {
    let stem = finish(&without_jogs(outline("M0 0H170V200H160V1400H0Z")), false);
    assert_eq!((levels(&stem, |point| point.x), stem.segments().count()), (vec![0, 160], 4));
    assert_eq!(without_jogs(outline(SLAB_I)), outline(SLAB_I));
}

/// The half-way blend after pruning by a drawing of the path.
fn pruned(case: &Case, drawn: &str) -> Outline {
    let (plan, setting) = (case.plan(), case.setting(0.5));
    let drawing = Drawing { field: Field::new(&outline(drawn).transformed(setting.frame.to_field(0.5))), inset: 0.0 };
    finish(&plan.pruned(plan.draft(&setting, 0).outline, Some(&drawing), &setting), false)
}

#[test]
fn half_a_spur_goes_if_the_drawing_has_none_and_stays_if_it_has() {
    let spurred = |tip: i32| format!("M200 0H360V640L{tip} 700L360 760V1400H200Z");
    let case = Case::new(SANS_I, &spurred(500));
    assert_eq!(levels(&pruned(&case, SANS_I), |point| point.x), [200, 360]);
    assert_eq!(levels(&pruned(&case, &spurred(430)), |point| point.x), [200, 360, 430]);
}

#[test]
fn half_a_serif_stays_even_where_the_drawing_has_none() {
    let case = Case::new(SANS_I, "M120 0H440V40H360V1360H440V1400H120V1360H200V40H120Z");
    assert_eq!(levels(&pruned(&case, SANS_I), |point| point.x), [160, 200, 360, 400]);
}

#[test]
fn arms_are_cut_from_a_stem_along_its_edge() {
    let joined = "M0 0H160V560L260 660L800 0H1000L380 780L960 1400H760L160 780V1400H0Z";
    let apart = "M0 0H160V1400H0Z M220 720L800 0H1000L420 720L960 1400H760Z";
    let blend = Case::new(joined, apart).blend(0.5);
    let stem = blend.contours.iter().find(|contour| contour.bounds().x0 < 1.0).unwrap();
    assert_eq!((blend.topology(), stem.bounds().x1), ((2, 0), 160.0));
}

#[test]
fn a_dot_is_not_widened_with_its_letter() {
    let case = Case::new("M0 -400H500V1000H340V-260H0Z M340 1200H500V1360H340Z", "M0 0H1100V1000H940V140H0Z");
    let setting = Setting { character: Some('j'), ..case.setting(0.5) };
    let whole = GlyphPlan::Chosen { side: 0, is_only: false }.draft(&setting, 0).outline;
    let dot = whole.contours.iter().map(|contour| contour.bounds()).find(|bounds| bounds.y0 > 1000.0).unwrap();
    assert!(whole.bounds().width() > 700.0 && dot.width() < 1.05 * dot.height().max(160.0), "{whole:?}");
}
