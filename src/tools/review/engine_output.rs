//! Telling what programs have written in a record's comments from what people have.

/// The first word of ShogiGUI's lines.
const KINDS: [&str; 4] = ["解析", "対局", "検討", "Engines"];
/// ShogiHome's words for a value, after the side that it favours.
const LEADS: [&str; 4] = ["有望", "有利", "優勢", "勝勢"];

/// The lines of `comments` that people wrote, and those that programs did.
pub fn separate(comments: &[String]) -> [Vec<&str>; 2] {
    let (mut parts, mut next_is_output) = ([Vec::new(), Vec::new()], false);
    for line in comments.iter().rev() {
        next_is_output = is_data(line) || next_is_output && is_heading(line);
        parts[usize::from(next_is_output)].push(line.as_str());
    }
    parts.iter_mut().for_each(|lines| lines.reverse());
    parts
}

/// Whether `line` is for other programs to read.
fn is_data(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(['*', '#']) else { return false };
    // ShogiHome's `*評価値=-480`, and K-Shogi's `#形勢[-480]`.
    let is_field = rest.split_once(['=', '[']).is_some_and(|(key, _)| !key.contains(' '));
    let mut words = rest.split_whitespace();
    let first = words.next().unwrap_or_default();
    // A CSA client's `* -480 +7776FU #80`, and Kishin Analytics' `* NAME 評価値 -480`.
    let is_analysis = KINDS.contains(&first)
        || first.parse::<f64>().is_ok()
        || line.starts_with("* ") && words.any(|word| word == "評価値");
    is_field || line.starts_with('*') && is_analysis
}

/// Whether ShogiHome puts such a line above its data. Anywhere else, it is a person's.
fn is_heading(line: &str) -> bool {
    let lead = line.strip_prefix("先手").or(line.strip_prefix("後手"));
    let mark = line.strip_prefix('【').and_then(|rest| rest.strip_suffix('】'));
    line == "互角"
        || lead.is_some_and(|lead| LEADS.contains(&lead))
        || mark.is_some_and(|mark| ["緩手", "疑問手", "悪手", "大悪手"].contains(&mark))
}
