//! Changes several files, all or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::error::Error;

/// Each new file is first written whole, beside its place. Committing then only renames, which a
/// full disk does not hinder. Dropped without that, it leaves no trace.
#[derive(Default)]
pub(super) struct Transaction {
    changes: Vec<Change>,
    /// The folders that it has made, outermost first.
    folders: Vec<PathBuf>,
}

struct Change {
    path: PathBuf,
    /// The new file, unless the old one is only removed.
    draft: Option<TempPath>,
    /// Where the old file waits until all has gone well, if there is one.
    backup: Option<TempPath>,
}

impl Transaction {
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let mut stage = || {
            // A link stays, and the file that it leads to is replaced.
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            self.make_folders(&path)?;
            let (mut file, draft) = beside(&path)?;
            let old = fs::metadata(&path).ok();
            if let Some(old) = &old {
                file.set_permissions(old.permissions())?;
            }
            file.write_all(bytes)?;
            file.sync_all()?;
            let backup = old.map(|_| beside(&path)).transpose()?.map(|(_, name)| name);
            self.changes.push(Change { path, draft: Some(draft), backup });
            Ok(())
        };
        stage().map_err(Error::writing(path))
    }

    pub fn remove(&mut self, path: &Path) -> Result<(), Error> {
        let (_, backup) = beside(path).map_err(Error::writing(path))?;
        self.changes.push(Change { path: path.to_owned(), draft: None, backup: Some(backup) });
        Ok(())
    }

    pub fn commit(mut self) -> Result<(), Error> {
        let mut done = Vec::new();
        for Change { path, draft, backup } in &self.changes {
            let out = backup.as_deref().map(|backup| (path.as_path(), backup));
            for (from, to) in out.into_iter().chain(draft.as_deref().map(|draft| (draft, &**path)))
            {
                if let Err(cause) = fs::rename(from, to) {
                    // Each of these undoes a rename that has just worked.
                    done.into_iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
                    return Err(Error::writing(path)(cause));
                }
                done.push((from, to));
            }
        }
        self.folders.clear();
        Ok(())
    }

    fn make_folders(&mut self, file: &Path) -> io::Result<()> {
        let missing = Vec::from_iter(file.ancestors().skip(1).take_while(|dir| !dir.exists()));
        // With `..` in the path, making one may make the next exist.
        for folder in missing.into_iter().rev().filter(|dir| !dir.exists()) {
            fs::create_dir(folder)?;
            self.folders.push(folder.to_owned());
        }
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        self.changes.clear();
        // One that something else has meanwhile written into stays.
        self.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// A new file in the folder of `path`, with the usual mode, where tempfile's own would be private.
fn beside(path: &Path) -> io::Result<(File, TempPath)> {
    let mut drafts = tempfile::Builder::new();
    let folder = path.parent().unwrap_or(Path::new("."));
    Ok(drafts.prefix(".plr-").make_in(folder, |draft| File::create_new(draft))?.into_parts())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_undoes_those_before_it() {
        let dir = tempfile::tempdir().unwrap();
        let [replaced, removed, added, blocked] =
            ["replaced", "removed", "new/added", "blocked"].map(|name| dir.path().join(name));
        fs::write(&replaced, "old").unwrap();
        fs::write(&removed, "old").unwrap();
        let mut transaction = Transaction::default();
        transaction.write(&replaced, b"new").unwrap();
        transaction.remove(&removed).unwrap();
        transaction.write(&added, b"new").unwrap();
        transaction.write(&blocked, b"new").unwrap();
        fs::create_dir(&blocked).unwrap();

        assert!(matches!(transaction.commit(), Err(Error::Write { .. })));
        assert_eq!([replaced, removed].map(|path| fs::read(path).unwrap()), [b"old"; 2]);
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 3);
    }
}
