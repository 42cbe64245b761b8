//! What Slurm's commands print.

/// A job, or one task of an array, that has not ended.
pub(super) struct Queued {
    /// For a task, the id of its array.
    pub id: String,
    pub task: Option<usize>,
    pub name: String,
}

/// The id in the reply of `sbatch --parsable`, which may go on with a cluster's name.
pub(super) fn job_id(printed: &str) -> Option<String> {
    let id = leading_digits(printed.trim());
    (!id.is_empty()).then(|| id.into())
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// The jobs whose names start with `prefix`, in the reply of `squeue --format='%F %K %j'`.
pub(super) fn queued(printed: &str, prefix: &str) -> Vec<Queued> {
    let parse = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
        [id, task, name] if name.starts_with(prefix) => Some(Queued {
            id: id.into(),
            task: task.parse().ok(),
            name: name.into(),
        }),
        _ => None,
    };
    printed.lines().filter_map(parse).collect()
}

/// The most tasks of an array, by the reply of `scontrol show config`.
///
/// The highest index is one less than `MaxArraySize`, and `max_array_tasks` may allow fewer tasks.
pub(super) fn largest_array(config: &str) -> Option<usize> {
    let setting = |name: &str| -> Option<usize> {
        let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        leading_digits(value).parse().ok()
    };
    let by_index = setting("MaxArraySize")?.checked_sub(1)?;
    let largest = by_index.min(setting("max_array_tasks").unwrap_or(by_index));
    (largest > 0).then_some(largest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_limits_on_an_array_count() {
        assert_eq!(largest_array("MaxArraySize    = 1001\n"), Some(1_000));
        let both = "MaxArraySize = 1001\nSchedulerParameters = max_array_tasks=50,x=1\n";
        assert_eq!(largest_array(both), Some(50));
        assert_eq!(largest_array("MaxArraySize = 0\n"), None);
    }
}
