//! Installing and checking. Every command here is one path with a different last step:
//! [`Run::load`] the sources, [`Run::plan`], compare with the disk, then write or report.

mod add;
mod audit;
mod check;
mod collections;
mod compare;
mod configs;
mod diff;
mod findings;
mod flags;
mod import;
pub mod kb;
mod load;
mod next_lock;
mod options;
mod outcome;
mod overlap;
mod remove;
mod report;
mod run;
mod selection;
mod sync;
mod takeover;
pub mod targets;
mod uninstall;
mod writes;

pub use add::{Addition, Offer, add, offer};
pub use check::{CheckReport, check};
pub use collections::read_linked;
pub use configs::Configs;
pub use import::import;
pub use options::{OnConflict, Options};
pub use remove::remove;
pub use report::{Action, Change, Report, SkillChange, Status};
pub use run::Run;
pub use sync::{install, update};
pub use uninstall::uninstall;
