//! The table, and its geometry in millimetres. Pages only draw what is worked out here.
//!
//! The table and the game differ: a figurine stands where an operator last put it. An update
//! freezes the difference into moves, so three journeys since the last one make one arrow.

mod arrow;
mod batches;
mod calibration;
mod grid;
mod labels;
mod look;
mod point;
mod table;

pub use arrow::Arrow;
pub use batches::{Batch, crossings};
pub use calibration::{Calibration, CalibrationError, Homography, Mark};
pub use grid::{FIGURINE_SPACING, Grid, StandingSpot};
pub use labels::{Label, Plate, place_labels, place_list};
pub use look::{Labelling, Look};
pub use point::{Edge, Point, Segment};
pub use table::{Census, Move, Stand, TIME_A_MOVE, Table, TableError, TableUpdate, Whereabouts};
