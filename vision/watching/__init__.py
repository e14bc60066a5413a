"""The parts of the watcher, from the motion test to telling a throw from a nudge."""
