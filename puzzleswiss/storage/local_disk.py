"""SQLite's log needs a disk of this computer's own, on which nothing else moves its files."""

import re
from pathlib import Path

import psutil

from puzzleswiss.environment import SetupError

SYNCED = re.compile(
    r"(OneDrive|Dropbox)( - .*| \(.*\))?|Google Drive|My Drive|Shared drives|Nextcloud"
    r"|iCloud ?Drive|Mobile Documents|CloudStorage"
)
REMOTE = ("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "fuse.sshfs", "fuse.rclone")


def insist_on(folder: Path) -> None:
    folder = folder.resolve()  # on Windows, this turns a mapped drive into \\server\share
    mounts = [
        each for each in psutil.disk_partitions(all=True) if folder.is_relative_to(each.mountpoint)
    ]
    nearest = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    is_remote = folder.drive.startswith("\\\\") or (nearest and nearest.fstype in REMOTE)
    if is_remote or any(map(SYNCED.fullmatch, folder.parts)):
        raise SetupError(
            f"{folder} is a network or synced folder, where a database in use can be damaged. "
            "Move it to this computer's own disk, and name the new place with --data. "
            "Backups can be kept anywhere."
        )
