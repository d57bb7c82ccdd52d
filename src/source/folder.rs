//! A folder on this machine as a source, read as it is now.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::intake;
use super::store::{Node, ODD_NAME, SPECIAL, Store, is_litter, spell_odd_name};
use crate::diagnostic::{Code, Diagnostic, IoContext, Result};
use crate::tree::{Digest, File, RelPath};
use crate::{limits, paths};

pub struct Folder {
    pub root: PathBuf,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Ok(Self { root: paths::physical(path) }),
            Err(cause) if cause.kind() != NotFound => Err(cause).cannot("read", path),
            _ => Err(Diagnostic::error(
                Code::SourceUnavailable,
                format!("there is no folder {}", path.display()),
            )
            .into()),
        }
    }

    /// Like [`Store::walk`], but a folder that `is_closed` is listed instead of its contents.
    /// `on_entered` gets each other folder with its entries, before any of those is asked about.
    pub fn walk_until(
        &self,
        folder: &RelPath,
        is_closed: impl Fn(&Path) -> Result<bool>,
        on_entered: impl Fn(&RelPath, &[(RelPath, Node)]),
    ) -> Result<Vec<(RelPath, Node)>> {
        let (mut nodes, mut level) = (Vec::new(), vec![folder.clone()]);
        // Folders that are too deep are kept, so that the listing reports them.
        for depth in 0..=limits::FOLDER_DEPTH {
            let entries = level.par_iter().map(|folder| self.entries(folder));
            let entries = entries.collect::<Result<Vec<_>>>()?;
            level
                .drain(..)
                .zip(&entries)
                .for_each(|(folder, entries)| on_entered(&folder, entries));
            for (path, node) in entries.into_iter().flatten() {
                match node {
                    Node::Folder if depth == limits::FOLDER_DEPTH => nodes.push((path, SPECIAL)),
                    Node::Folder if !is_closed(&path.under(&self.root))? => level.push(path),
                    node => nodes.push((path, node)),
                }
            }
            if nodes.len() > limits::FILES {
                break;
            }
        }
        Ok(nodes)
    }

    /// What is directly in `folder`, without litter.
    fn entries(&self, folder: &RelPath) -> Result<Vec<(RelPath, Node)>> {
        let (place, mut nodes) = (folder.under(&self.root), Vec::new());
        for entry in fs::read_dir(&place).cannot("read", &place)?.take(limits::FILES + 1) {
            let entry = entry.cannot("read", &place)?;
            let (name, kind) = (entry.file_name(), entry.file_type().cannot("read", &place)?);
            let Some(name) = name.to_str().filter(|name| folder.can_hold(name)) else {
                nodes.push((folder.join(spell_odd_name(&name.to_string_lossy())), ODD_NAME));
                continue;
            };
            let node = match kind {
                _ if is_litter(name) => continue,
                _ if kind.is_file() => Node::File,
                _ if kind.is_dir() => Node::Folder,
                _ if kind.is_symlink() => self.link(&entry.path())?,
                _ => SPECIAL,
            };
            nodes.push((folder.join(name), node));
        }
        Ok(nodes)
    }

    fn link(&self, link: &Path) -> Result<Node> {
        let mut target = fs::read_link(link).cannot("read", link)?;
        if target.is_absolute() {
            target =
                paths::relative(&paths::physical(&target), link.parent().unwrap_or(&self.root));
        }
        Ok(Node::Link(target.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")))
    }
}

impl Store for Folder {
    fn node(&self, path: &RelPath) -> Result<Option<Node>> {
        let path = path.under(&self.root);
        Ok(Some(match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_file() => Node::File,
            Ok(metadata) if metadata.is_dir() => Node::Folder,
            Ok(metadata) if metadata.is_symlink() => self.link(&path)?,
            Ok(_) => SPECIAL,
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => return Ok(None),
            Err(cause) => return Err(cause).cannot("read", &path),
        }))
    }

    fn walk(&self, folder: &RelPath) -> Result<Vec<(RelPath, Node)>> {
        self.walk_until(folder, |_| Ok(false), |_, _| ())
    }

    fn read(&self, paths: &[&RelPath]) -> Result<Vec<File>> {
        let loaded = AtomicU64::new(0);
        let read = |path: &&RelPath| {
            let file = read_file(&path.under(&self.root))?;
            let size = file.bytes().map_or(0, |bytes| bytes.len() as u64);
            intake::check_loaded(loaded.fetch_add(size, Ordering::Relaxed) + size)?;
            Ok(file)
        };
        paths.par_iter().map(read).collect()
    }
}

/// Reads the regular file at `path`. A large one that is not Markdown is only hashed.
pub fn read_file(path: &Path) -> Result<File> {
    let file = fs::File::open(path).cannot("read", path)?;
    let metadata = file.metadata().cannot("read", path)?;
    let (size, executable) = (metadata.len(), paths::is_executable(&metadata));
    let is_markdown =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
    intake::check_size(path.display(), size, is_markdown)?;
    if intake::is_streamed(size, is_markdown) {
        let digest = Digest::of_content_stream(file).cannot("read", path)?;
        return Ok(File::streamed(Arc::new(path.to_owned()), digest, executable));
    }
    let mut bytes = vec![0; size as usize];
    (&file).read_exact(&mut bytes).cannot("read", path)?;
    Ok(File::new(bytes, executable))
}
