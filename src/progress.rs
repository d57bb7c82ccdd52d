//! How slow work tells a front end what it is doing, so that nothing below `cli` prints.

/// Receives news while a command runs. Every method does nothing by default.
pub trait Progress: Sync {
    /// A step begins that may take a while, or the run is waiting.
    fn step(&self, _message: &str) {}

    /// `done` bytes of a download have arrived.
    fn download(&self, _done: u64, _total: Option<u64>) {}

    /// The download has ended, well or not.
    fn download_ended(&self) {}
}

/// For callers that only want the report.
pub struct Silent;

impl Progress for Silent {}
