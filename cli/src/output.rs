//! Writing results: whole or not at all, and never over an input.

use std::{
    fmt::Display,
    fs::{self, File, Metadata},
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::read::source;

/// Writes one line to standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn note(message: impl Display) {
    // A file's name or content may hold line breaks and terminal escapes.
    let line = message.to_string().replace(char::is_control, " ");
    let _ = writeln!(io::stderr(), "mldsa: {line}");
}

/// How an output file is made.
#[derive(Clone, Copy)]
pub struct Policy {
    /// Only the owner may read it.
    pub private: bool,
    /// It may replace a file that is not an input.
    pub replace: bool,
}

enum Target {
    Stdout,
    /// A device or a named pipe, which must be written and not replaced.
    Stream(PathBuf),
    /// A regular file, with links resolved.
    File(PathBuf),
}

/// A place for a result, checked before the work is done and untouched until it is.
pub struct Output {
    name: String,
    target: Target,
    policy: Policy,
}

impl Output {
    /// No path, or `-`, is standard output.
    pub fn new(path: Option<&Path>, policy: Policy, inputs: &[&Path]) -> Result<Self> {
        let path = path.filter(|path| !source::is_standard_stream(path));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        let target = Self::check(path, policy, inputs).with_context(|| name.clone())?;
        Ok(Self { name, target, policy })
    }

    fn check(path: Option<&Path>, policy: Policy, inputs: &[&Path]) -> Result<Target> {
        let stdout = Handle::stdout().ok().filter(is_regular);
        let existing = path.and_then(regular_file);
        if let Some(file) = if path.is_some() { &existing } else { &stdout } {
            for input in inputs {
                let handle = if source::is_standard_stream(input) {
                    Handle::stdin().ok()
                } else {
                    regular_file(input)
                };
                let name = source::name(input);
                ensure!(handle.as_ref() != Some(file), "would replace an input ({name})");
            }
        }
        let Some(path) = path else { return Ok(Target::Stdout) };
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => bail!("is a folder, not a file"),
            #[cfg(unix)]
            Ok(metadata) if std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()) => {
                bail!("is a disk, not a file")
            }
            Ok(metadata) if !metadata.is_file() => Ok(Target::Stream(path.into())),
            Ok(_) if !policy.replace => bail!("already exists; pass --force to replace it"),
            // Such as /dev/stdout, redirected: keep the position that the shell chose.
            Ok(_) if existing.is_some() && existing == stdout && !policy.private => Ok(Target::Stdout),
            Ok(_) => Ok(Target::File(path.canonicalize()?)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            Err(_) => {
                ensure!(!path.is_symlink(), "is a link to a file that does not exist");
                let absolute = std::path::absolute(path)?;
                let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
                let (Some(folder), Some(name), false) =
                    (absolute.parent(), absolute.file_name(), ends_in_slash)
                else {
                    bail!("is not a file name");
                };
                let folder = folder.canonicalize().context("cannot open its folder")?;
                Ok(Target::File(folder.join(name)))
            }
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.target, Target::Stdout) && io::stdout().is_terminal()
    }

    /// The regular file that this output creates or replaces.
    pub fn file(&self) -> Option<&Path> {
        match &self.target {
            Target::File(path) => Some(path),
            Target::Stdout | Target::Stream(_) => None,
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.file().is_some() && self.file() == other.file()
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write_together(&[(self, bytes)])
    }

    /// Writes a temporary file beside the target, or the stream itself.
    fn stage(&self, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, &Path)>> {
        let path = match &self.target {
            // Past the standard library's buffer, which would keep a copy of a secret.
            Target::Stdout => return Handle::stdout()?.as_file().write_all(bytes).map(|()| None),
            Target::Stream(path) => return fs::write(path, bytes).map(|()| None),
            Target::File(path) => path,
        };
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if self.policy.private { 0o600 } else { 0o666 },
        );
        let mut file = tempfile::Builder::new()
            .prefix(".mldsa-")
            .make_in(path.parent().unwrap_or(path), |temporary| options.open(temporary))?;
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Some((file, path)))
    }
}

/// Writes several outputs. No file appears before all of them are safely on disk.
pub fn write_together(outputs: &[(&Output, &[u8])]) -> Result<()> {
    let mut staged = Vec::new();
    for (output, bytes) in outputs {
        let file = output.stage(bytes).with_context(|| output.name.clone())?;
        staged.extend(file.map(|file| (output, file)));
    }
    for (output, (file, path)) in staged {
        let renamed = if output.policy.replace { file.persist(path) } else { file.persist_noclobber(path) };
        renamed.map_err(|failure| failure.error).with_context(|| output.name.clone())?;
    }
    Ok(())
}

fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().as_ref().is_ok_and(Metadata::is_file)
}

/// Identifies a file whatever its name. Opening a pipe to do so could block, or take its data.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}
