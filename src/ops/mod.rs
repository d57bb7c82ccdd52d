//! The use cases: a request goes in and a report comes out. Nothing here prints.

pub mod authoring;
pub mod distributing;
pub mod finding;
pub mod generating;
pub mod installing;
mod offered;
