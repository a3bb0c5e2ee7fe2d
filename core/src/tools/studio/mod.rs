//! What the author's studio does to a [draft](crate::town::draft), without its pages.

pub mod causes;
mod differences;
mod edits;
mod merge;
mod ranks;
mod references;
mod sample;
pub mod sheets;
pub mod timeline;
pub mod translations;
pub mod trial;
pub mod worker;

pub use differences::Difference;
pub use edits::{Edits, UndoOrRedo, Unsaved};
pub use merge::{Merged, merge};
pub use sample::Sampler;
