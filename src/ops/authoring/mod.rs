//! For those who write or review skills: starting a knowledge base, validating and auditing it.

mod audit;
mod fix;
mod read;
mod scaffold;
mod subject;
mod validate;

pub use audit::{AuditReport, audit};
pub use scaffold::{Scaffolded, init, new_skill};
pub use subject::{Request, Side};
pub use validate::{Checks, ConfigReport, ValidateReport, validate, validate_config};
