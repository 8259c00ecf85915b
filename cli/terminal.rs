//! Terminal output: colour, progress bars, and escaping of the control characters in users' text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use tidewaiter::offline::Problem;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Buffered standard output, which the caller must flush. Styles are dropped under `NO_COLOR` or when it is
/// not a terminal. A closed pipe, as after `| head`, is not an error and does not change the exit status.
pub fn stdout() -> impl Write {
    // Dropping styles cuts the text into small pieces, so the buffer comes after it.
    let buffered: Box<dyn Write + Send> = Box::new(data_out());
    AutoStream::new(buffered, AutoStream::choice(&io::stdout()))
}

/// Like [`stdout`], for JSON and other data, which passes byte for byte.
pub fn data_out() -> impl Write + Send {
    BufWriter::with_capacity(1 << 16, IgnoreBrokenPipe(io::stdout()))
}

/// Prints `value` as indented JSON.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut out = data_out();
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// Prints `value` as one line of JSON.
pub fn print_compact_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut out = data_out();
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// Prints `error: ...` on standard error.
pub fn error(message: impl Display) {
    report(BAD, "error", &format!("{message:#}"));
}

/// Prints a problem on one line of standard error, even if the file's name has a newline.
pub fn problem(problem: &Problem) {
    error(printable(&problem.to_string()));
}

/// A progress bar on standard error. It appears after 300 ms, and only on a terminal.
pub fn progress(label: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}");
    let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear);
    if io::stderr().is_terminal() {
        let later = bar.downgrade();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(300));
            later.upgrade().inspect(|bar| bar.set_draw_target(ProgressDrawTarget::stderr()));
        });
    }
    bar
}

/// Prints `warning: ...` on standard error.
pub fn warning(message: impl Display) {
    report(WARNING, "warning", &format!("{message:#}"));
}

/// Prints `note: ...` on standard error.
pub fn note(message: impl Display) {
    report(STRONG, "note", &format!("{message:#}"));
}

fn report(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n  "));
}

/// `text` on one line, with control characters and changes of writing direction escaped.
pub fn printable(text: &str) -> Cow<'_, str> {
    let needs_escape =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(needs_escape) {
        return text.into();
    }
    let escape = |c: char| if needs_escape(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escape).collect::<String>().into()
}

/// `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A writer that discards its output once the pipe is closed.
struct IgnoreBrokenPipe<W>(W);

impl<W: Write> Write for IgnoreBrokenPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ignore_broken_pipe(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        ignore_broken_pipe(self.0.flush())
    }
}

fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
