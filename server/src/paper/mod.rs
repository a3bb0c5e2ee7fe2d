//! What is made to be printed.

pub mod cards;
pub mod funder;
pub mod keepsake;
pub mod plan;
