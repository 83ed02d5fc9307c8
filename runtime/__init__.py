"""What any part of Minepot runs on: a clock, timers, the reactor and child processes."""
