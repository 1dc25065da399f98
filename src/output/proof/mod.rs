//! Proofs to look at: a specimen image, a page with a λ slider, a gallery of a batch, and what other pages share with them.

mod lettering;
mod pages;
mod specimen;

pub use lettering::{Lettering, features};
pub use pages::{
    Coverage, GalleryItem, Note, Proof, SCRIPT, STYLE, Stop, WebFont, coverage, gallery, notes, proof_page,
};
pub use specimen::specimen;
