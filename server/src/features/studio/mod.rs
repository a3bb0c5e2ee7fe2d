//! The authors' side: the draft that they edit together, its files, and its releases.

pub mod draft;
pub mod files;
mod folder;
mod history;
pub mod pictures;
mod routes;
mod underlay;

pub use folder::{Folder, bring_in};
pub use routes::routes;
pub use underlay::decoded;
