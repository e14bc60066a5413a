"""The running tray: camera, watcher and table, joined."""
