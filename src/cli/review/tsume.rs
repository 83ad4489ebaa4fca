//! `--tsume`: a folder with a KIF file for each problem, as most programs read only a file's first.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::formats::record::{Format, Record, RecordOutput};
use crate::tools::language::say;
use crate::tools::review::{Review, Style, tsume};
use crate::util::output::{Consent, Kind, OutputError, OutputFile};

const PAGE: Kind = Kind { name: "a page of tsume", recognises: |_, head| tsume::is_page(head) };

pub struct TsumeFolder {
    path: PathBuf,
    page: OutputFile,
}

impl TsumeFolder {
    pub fn claim(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path).map_err(|error| OutputError::CannotWrite {
            path: path.to_owned(),
            source: error.into(),
        })?;
        Ok(Self {
            path: path.to_owned(),
            page: OutputFile::claim(&path.join("index.html"), &PAGE)?,
        })
    }

    /// Gives what the user should be told.
    pub fn fill(
        mut self,
        reviews: &[Review],
        player: Option<&str>,
        threads: usize,
        style: Style,
    ) -> Result<Vec<String>> {
        let language = style.language;
        let template = say!(language, "tsume-progress", bar = "{wide_bar} {percent}%");
        let bar = ProgressBar::new(reviews.len() as u64)
            .with_style(ProgressStyle::with_template(&template)?)
            .with_finish(ProgressFinish::AndClear);
        let problems = tsume::collect(reviews, player, threads, || {
            bar.inc(1);
            Ok(())
        })?;
        if problems.is_empty() {
            return Ok(vec![say!(language, "tsume-none", path = self.path.display().to_string())]);
        }
        let mut told = Vec::new();
        for problem in &problems {
            let path = self.path.join(problem.file_name());
            // An earlier run's file has the same problem, and perhaps the reader's notes.
            if !path.exists() {
                let mut file =
                    RecordOutput::claim(&path, Format::Kif, Consent::default(), Record::keeps)?;
                let warning = file.save(&[problem.record(language)])?;
                told.extend(warning.map(|warning| language.warning(&warning)));
            }
        }
        self.page.write(tsume::html(&problems, style).as_bytes())?;
        let path = self.page.path().display().to_string();
        told.push(say!(language, "review-wrote-problems", path = path, count = problems.len()));
        Ok(told)
    }
}
