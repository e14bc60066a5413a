"""Fits the running tray to its profile: set-up, teaching, and recording fixtures."""
