//! How much memory is free.

use anyhow::{Context, Result};

/// Refuses `bytes` that could not all be used. Linux grants more than it has, and then kills.
pub fn check_available(bytes: usize) -> Result<()> {
    let available = available_bytes().unwrap_or(u64::MAX);
    let refusal =
        || format!("cannot allocate {} MB, with {} MB free", bytes >> 20, available >> 20);
    (bytes as u64 <= available).then_some(()).with_context(refusal)
}

/// The size for a table that grows as needed: `megabytes`, or half of what is free if that is short.
pub fn within_reach(megabytes: usize) -> usize {
    let free = available_bytes().unwrap_or(u64::MAX) >> 20;
    if megabytes as u64 <= free { megabytes } else { (free / 2).max(1) as usize }
}

#[cfg(target_os = "linux")]
fn available_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // Without /proc, every figure is zero.
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap())?;
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    Some(
        cgroup_headroom(&groups, "/sys/fs/cgroup".as_ref())
            .map_or(machine, |left| left.min(machine)),
    )
}

/// The least that is left under the limit of any of our control `groups` or of their ancestors.
/// Slurm and systemd set theirs on a nested group, and `sysinfo` reads only the root.
#[cfg(target_os = "linux")]
fn cgroup_headroom(groups: &str, mount: &std::path::Path) -> Option<u64> {
    let of_group = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        // The page cache counts against a limit too, but gives way, so it is left out.
        let (root, limit_file, used_key) = match controllers {
            "" => (mount.to_owned(), "memory.max", "anon "),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let headroom = |folder: &std::path::Path| {
            let read = |file| std::fs::read_to_string(root.join(folder).join(file)).ok();
            let limit: u64 = read(limit_file)?.trim().parse().ok()?;
            let stats = read("memory.stat").unwrap_or_default();
            let used = stats.lines().find_map(|line| line.strip_prefix(used_key)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        std::path::Path::new(group.trim_start_matches('/')).ancestors().filter_map(headroom).min()
    };
    groups.lines().filter_map(of_group).min()
}

#[cfg(not(target_os = "linux"))]
fn available_bytes() -> Option<u64> {
    None
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_whole_of_the_memory_is_never_available() {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        assert!(check_available((system.total_memory() + system.total_swap()) as usize).is_err());
        assert!(check_available(1 << 20).is_ok());
        assert!(
            within_reach(usize::MAX) as u64 <= (system.total_memory() + system.total_swap()) >> 21
        );
        assert_eq!(within_reach(1), 1);
    }

    #[test]
    fn the_tightest_limit_of_nested_control_groups_holds() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "1000\n"),
            ("slurm/memory.stat", "anon 100\nfile 800\nanon_thp 7\n"),
            ("slurm/job/memory.max", "950\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/unit/memory.limit_in_bytes", "500\n"),
            ("memory/unit/memory.stat", "rss 1\ntotal_rss 20\n"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let headroom = |groups| cgroup_headroom(groups, mount.path());
        assert_eq!(headroom("0::/slurm/job/step\n"), Some(900));
        assert_eq!(headroom("5:cpu:/slurm\n4:memory:/unit/gone\n0::/\n"), Some(480));
        assert_eq!(headroom("0::/other\n"), None);
    }
}
