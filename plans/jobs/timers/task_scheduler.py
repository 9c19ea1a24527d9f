"""A task in Windows: see the Task Scheduler schema, and schtasks."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from plans.jobs.timers.system import PURPOSE, Timer, call, succeeds
from qkb.errors import OnefoldError

# A repetition without a duration never ends. By default a task would not run on battery, would be ended after three
# days, and would read and write at low priority.
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{purpose}</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <StartBoundary>2020-01-01T00:00:00Z</StartBoundary>
      <Repetition><Interval>PT1M</Interval></Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author"><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>6</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec><Command>"{program}"</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Timer):
    title = "Task Scheduler"

    def definition(self) -> str:
        program, arguments = self.command[0], subprocess.list2cmdline(self.command[1:])
        variables = {name.upper() for name in os.environ}
        for name in (*program.split("%")[1:-1], *arguments.split("%")[1:-1]):
            if name.upper() in variables:  # there is no way to escape it
                raise OnefoldError(f"Windows would take %{name}% in Onefold's path for a variable. Rename that folder.")
        return _TASK.format(purpose=PURPOSE, program=escape(program), arguments=escape(arguments))

    def install(self) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder, "task.xml")
            path.write_text(self.definition(), encoding="utf-16")
            call("schtasks", "/Create", "/TN", self.name, "/XML", str(path), "/F")

    def uninstall(self) -> None:
        if succeeds("schtasks", "/Query", "/TN", self.name):
            call("schtasks", "/Delete", "/TN", self.name, "/F")
