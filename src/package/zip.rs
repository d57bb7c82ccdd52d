//! Writing a tree as a ZIP whose bytes depend on nothing but the tree and one time.

use std::collections::HashSet;
use std::io::{self, BufWriter, Seek, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipWriter};

use crate::tree::Tree;

pub fn write_zip(tree: &Tree, time: Timestamp, to: impl Write + Seek) -> io::Result<()> {
    // ZIP knows only the years from 1980 to 2107.
    let time = zip_time(time).unwrap_or(DateTime::DEFAULT);
    let options = SimpleFileOptions::DEFAULT.system(System::Unix).last_modified_time(time);
    let (mut zip, mut folders) = (ZipWriter::new(BufWriter::new(to)), HashSet::new());
    for (path, file) in tree {
        // pair-cli looks for the entries of folders when it verifies a package.
        let new = path.folders().filter(|folder| !folder.is_empty() && folders.insert(*folder));
        for folder in new.collect::<Vec<_>>().into_iter().rev() {
            zip.add_directory(folder, options.unix_permissions(0o755))?;
        }
        let mode = if file.executable { 0o755 } else { 0o644 };
        let options = options.compression_method(zip::CompressionMethod::Deflated);
        zip.start_file(path.as_str(), options.unix_permissions(mode))?;
        io::copy(&mut file.open()?, &mut zip)?;
    }
    zip.finish()?.flush()
}

fn zip_time(time: Timestamp) -> Option<DateTime> {
    let time = TimeZone::UTC.to_datetime(time);
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i8::unsigned_abs);
    let year = time.year().try_into().ok()?;
    DateTime::from_date_and_time(year, month, day, hour, minute, second).ok()
}
