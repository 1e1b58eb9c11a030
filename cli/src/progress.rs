//! Progress bars, drawn only if standard error is a terminal, and removed when dropped.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

pub fn of_bytes(len: Option<u64>) -> ProgressBar {
    match len {
        Some(_) => bar(len, "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}"),
        None => bar(len, "{spinner} {bytes} {bytes_per_sec}"),
    }
}

pub fn of_keys(count: u64) -> ProgressBar {
    bar(Some(count), "{wide_bar} {human_pos}/{human_len} keys {eta}")
}

fn bar(len: Option<u64>, template: &'static str) -> ProgressBar {
    ProgressBar::with_draw_target(len, ProgressDrawTarget::stderr())
        .with_style(ProgressStyle::with_template(template).expect("the templates above are valid"))
        .with_finish(ProgressFinish::AndClear)
}
