//! What the author's studio does to a [draft](crate::town::draft), without its pages.

mod ranks;
mod references;
mod sample;
pub mod sheets;
pub mod timeline;
pub mod trial;
pub mod worker;

pub use sample::Sampler;
