//! What the author's studio does to a town, without its pages.
//!
//! A [`Draft`] is a town's JSON cut into items, so that authors can edit side by side and leave
//! things half done. All that is known of its fields comes from the schema, as a [`Shape`].

mod draft;
pub mod errand;
mod key;
mod references;
mod sample;
mod shape;
pub mod sheets;
pub mod timeline;
pub mod trial;

pub use draft::{Change, Draft, Item};
pub use key::Key;
pub use sample::Sampler;
pub use shape::{Field, Shape, Variant};
