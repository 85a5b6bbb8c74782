"""Telling a file on this machine's disks from one that other machines may share."""

from pathlib import Path

_NETWORK_FILE_SYSTEMS = (
    *("9p", "afpfs", "afs", "beegfs", "ceph", "cifs", "davfs", "drvfs", "fuse", "glusterfs"),
    *("gpfs", "lustre", "macfuse", "nfs", "ocfs", "osxfuse", "gfs", "panfs", "prl_fs", "smb"),
    *("vboxsf", "virtiofs", "webdav", "wekafs"),
)


def on_network(path: Path) -> bool:
    """When in doubt, as with FUSE, yes: that mistake costs only speed."""
    import psutil

    real = path.resolve()
    mounts = [m for m in psutil.disk_partitions(all=True) if real.is_relative_to(m.mountpoint)]
    # Of two mounts at one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return real.drive.startswith("\\\\") or bool(
        mount
        and (mount.fstype.startswith(_NETWORK_FILE_SYSTEMS) or "remote" in mount.opts.split(","))
    )
