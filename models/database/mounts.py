"""Telling a file on this machine's own disks from one that may be shared with others."""

from pathlib import Path

_LOCAL_FILE_SYSTEMS = {
    *("apfs", "bcachefs", "btrfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "hfs", "jfs"),
    *("ntfs", "ntfs3", "overlay", "ramfs", "refs", "tmpfs", "ufs", "vfat", "xfs", "zfs"),
}


def is_local(path: Path) -> bool:
    """Whether the file and its side files are known to be. A wrong no costs only speed."""
    import psutil

    real = path.resolve()
    mounts = [m for m in psutil.disk_partitions(all=True) if real.is_relative_to(m.mountpoint)]
    # Of two mounts at one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return (
        mount is not None
        and mount.fstype.lower() in _LOCAL_FILE_SYSTEMS
        and "remote" not in mount.opts.split(",")
        # A file that is mounted alone would leave its side files behind in the container.
        and Path(mount.mountpoint) != real
    )
