//! The pages of Figurines. They show what the server and `figurines-core` decide.
//!
//! Imports run one way: each binary starts one of the [`pages`], which are made of [`ui`], which
//! stands on [`client`]. A bundle keeps only the code that its page reaches.

pub mod client;
pub mod pages;
pub mod ui;
