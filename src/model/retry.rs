//! Which failures of an HTTP call may pass, and how long to wait for that.

use std::io::ErrorKind;
use std::time::Duration;

use jiff::Timestamp;
use ureq::http::HeaderMap;

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Response {
    /// How long to wait before another try. `None` when that will not help.
    pub fn wait(&self, backoff: Duration) -> Option<Duration> {
        let header = |name| Some(self.headers.get(name)?.to_str().ok()?.trim());
        let may_pass = match header("x-should-retry") {
            Some(verdict) => verdict == "true",
            None => matches!(self.status, 408 | 409 | 429 | 500..),
        };
        let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
        let until = |date| {
            let then = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
            Some(Timestamp::now().duration_until(then).try_into().unwrap_or_default())
        };
        let asked = (header("retry-after-ms").and_then(|text| Some(seconds(text)? / 1000)))
            .or_else(|| header("retry-after").and_then(|text| seconds(text).or(until(text))));
        (may_pass && !self.text.contains("insufficient_quota")).then(|| asked.unwrap_or(backoff))
    }
}

/// A connection that broke, as opposed to one that was never possible.
pub fn is_passing(cause: &ureq::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(cause, ureq::Error::Io(cause)
        if matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof))
}
