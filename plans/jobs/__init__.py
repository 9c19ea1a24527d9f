"""Plans that run unattended. Only `work` loads the engine, so that a tick with nothing to do stays cheap."""
