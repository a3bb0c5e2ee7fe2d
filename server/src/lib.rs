pub mod cli;
pub mod towns;
