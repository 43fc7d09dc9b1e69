//! A progress bar on standard error, for a terminal and for long work only.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::input::Input;
use crate::output::Output;

/// Work that is over sooner shows no bar.
const DELAY: Duration = Duration::from_secs(1);
const REDRAWS_A_SECOND: u8 = 5;

/// Reads the input and counts it. The bar is erased when this and its clones are dropped.
#[derive(Clone)]
pub struct Progress<'a> {
    input: &'a Input,
    bar: ProgressBar,
    wanted: bool,
    /// Set by the first read, so that waiting for a passphrase does not count.
    started: Option<Instant>,
}

impl<'a> Progress<'a> {
    /// The bar stays away if it would be drawn through the data.
    pub fn new(input: &'a Input, output: Option<&Output>) -> Self {
        // A file in /proc has content and a length of zero.
        let len = input.remaining().filter(|&len| len > 0);
        let template = match len {
            Some(_) => "[{wide_bar}] {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{bytes}, {bytes_per_sec}, {elapsed} so far",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(len, ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        let wanted = io::stderr().is_terminal()
            && !input.is_terminal()
            && !output.is_some_and(Output::is_terminal);
        Self {
            input,
            bar,
            wanted,
            started: None,
        }
    }

    /// Takes the bar off the screen while `write` runs.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Read for Progress<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        if self.wanted {
            let started = self.started.get_or_insert_with(|| {
                self.bar.reset();
                Instant::now()
            });
            if self.bar.is_hidden() && started.elapsed() >= DELAY {
                self.bar
                    .set_draw_target(ProgressDrawTarget::stderr_with_hz(REDRAWS_A_SECOND));
            }
            self.bar.inc(count as u64);
        }
        Ok(count)
    }
}
