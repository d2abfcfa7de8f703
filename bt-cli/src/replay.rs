//! `bt replay`.

use std::path::PathBuf;

use bt_tools::Recording;

use crate::Failure;
use crate::output::{self, counted};

#[derive(clap::Args)]
pub(crate) struct Replay {
    /// The recording, as a `Recorder` wrote it
    recording: PathBuf,
    /// Where to write the page, or `-` for standard output [default: the recording's path, with `.html`]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Replay {
    pub(crate) fn run(&self) -> Result<(), Failure> {
        let recording = Recording::open(&self.recording).map_err(|error| Failure::File(format!("error: {error}")))?;
        if recording.is_cut_off() {
            output::tell("warning: the recording is cut off, so the page ends at its last whole tick");
        }
        let page = self.output.clone().unwrap_or_else(|| self.recording.with_extension("html"));
        output::write(&recording.to_html(), Some(&page), std::slice::from_ref(&self.recording))?;
        output::tell(format_args!("wrote {} to {}", counted(recording.tick_count(), "tick"), page.display()));
        Ok(())
    }
}
