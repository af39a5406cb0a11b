//! How much memory this process can count on.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use sysinfo::{MemoryRefreshKind, System};

pub(super) fn default_memory() -> usize {
    const MOST: u64 = 4 << 30;
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let totals = [Some(system.total_memory()), group_limit(&groups, "/sys/fs/cgroup".as_ref())];
        let halves = totals.into_iter().flatten().filter(|&total| total > 0).map(|total| total / 2);
        usize::try_from(halves.fold(MOST, u64::min)).unwrap_or(usize::MAX / 2)
    })
}

/// The least limit of a process's control groups and of those around them, where Slurm and systemd
/// put theirs. sysinfo reads only the outermost, in the releases that build with our oldest Rust.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let file = match controllers {
            "" => "memory.max",
            _ if controllers.split(',').any(|name| name == "memory") => "memory.limit_in_bytes",
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(controllers).join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_nested_groups_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/memory.max", "700\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
            ("memory/job/memory.limit_in_bytes", "500\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let limit = |groups| group_limit(groups, root.path());
        assert_eq!(limit("0::/job/step/task\n"), Some(700));
        assert_eq!(limit("5:cpu:/other\n4:memory:/job\n0::/\n"), Some(500));
        assert_eq!(limit("4:memory:/hidden/by/a/container\n"), Some(900));
        assert_eq!(limit("0::/\n"), None);
    }
}
