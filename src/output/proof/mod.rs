//! Proofs to look at: a specimen image, a page with a λ slider, and a gallery of a batch.

mod pages;
mod specimen;

pub use pages::{GalleryItem, Note, Stop, gallery, notes, proof_page};
pub use specimen::specimen;
