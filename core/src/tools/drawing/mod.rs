//! Making outlines: a first map from a seed, and a silhouette from a picture.
//!
//! Floats are only added, multiplied, divided and rooted here, which every platform does alike.

mod field;
mod land;
mod lines;
mod sites;
mod streets;
mod town_map;
mod tracing;

pub use lines::corners;
pub use town_map::{Crowded, Roll};
pub use tracing::{Untraceable, trace};
