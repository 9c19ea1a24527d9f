"""Every command of the window, in its menu, on the toolbar and under its keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from app.studio import theme
from app.studio.about import show_about, show_keys
from app.studio.duplicates import find_duplicates
from app.studio.icons import icon
from app.studio.parameters import edit_parameters
from app.studio.preferences import recent_plans
from app.studio.tools import TOOLS
from app.studio.widgets import Act, button, literal, tip

if TYPE_CHECKING:
    from app.studio.window import Window

Key = QKeySequence.StandardKey
Test = Callable[[], object]
_MILLISECONDS_BEFORE_STOP = 1500  # a quick preview ends without the button ever showing


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._canvas = window, window.bench.canvas
        self._tests: dict[QAction, Test] = {}
        self.actions: dict[str, QAction] = {}
        for fill in (self._file, self._edit, self._view, self._plan, self._tools, self._help):
            fill()
        self.toolbar = self._toolbar()
        window.addToolBar(self.toolbar)
        self._canvas.menu_wanted.connect(self._pop_up)
        mirror = self._canvas.mirror
        for signal in (
            mirror.picked,
            mirror.states_shown,
            window.pages.currentChanged,
            window.runs.changed,
            window.bench.changed,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        document, working = self._window.document, self._window.at_work()
        for action, test in self._tests.items():
            action.setEnabled(working and bool(test()))
        for name, label in (("Undo", document.undo_label), ("Redo", document.redo_label)):
            self.actions[name].setText(literal(f"{name} {label[:1].lower()}{label[1:]}".strip()))
            self.actions[name].setToolTip(tip(f"{name} {label[:1].lower()}{label[1:]}"))
        chosen = [document.plan.nodes[name].bypass for name in document.selection]
        self.actions["Bypass"].setText("Stop bypassing" if chosen and all(chosen) else "Bypass")
        for name in ("canvas", "data"):
            self.actions[f"Enlarge the {name}"].setChecked(self._window.bench.enlarged == name)
        self._run.setEnabled(self.actions["Run"].isEnabled())
        self.toolbar.setVisible(working)
        previewing = any(card.face.status == "working" for card in self._canvas.mirror.cards.values())
        if not previewing or self._window.session.running:  # a run has a Stop of its own
            self._patience.stop()
            self._stop.setVisible(False)
        elif not self._patience.isActive():
            self._patience.start()

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Act,
        *keys: str | Key,
        drawing: str = "",
        when: Test | None = None,
        about: str = "",
        on_canvas: bool = False,
    ) -> QAction:
        """With `when`, it needs an open plan. `on_canvas` leaves its keys to the forms and the grid elsewhere."""
        action = self.actions[text.rstrip("…")] = QAction(text, self)
        bindings = (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in keys)
        action.setShortcuts(list({key.toString(): key for each in bindings for key in each}.values()))
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tip((about or text.rstrip("…")) + (f" ({key})" if key else "")))
        action.triggered.connect(lambda: act())
        if drawing:
            action.setIcon(icon(drawing))
            action.setIconVisibleInMenu(False)
        if when:
            self._tests[action] = when
        if on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._canvas.addAction(action)
        menu.addAction(action)
        return action

    def _always(self) -> bool:
        return True

    def _has_steps(self) -> bool:
        return bool(self._window.document.plan.nodes)

    def _file(self) -> None:
        window, files = self._window, self._window.files
        menu = window.menuBar().addMenu("&File")
        add = partial(self._add, menu)
        add("New plan", files.new, "Ctrl+N")
        add("Open…", files.choose, "Ctrl+O", drawing="open", about="Open a plan or a data file")
        self._recent = menu.addMenu("Open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add("Add data…", files.choose_data, "Ctrl+Shift+O", drawing="import", about="Read a data file into this plan")
        menu.addSeparator()
        add("Save", files.save, "Ctrl+S", drawing="save", when=self._always)
        add("Save as…", files.save_as, "Ctrl+Shift+S", when=self._always)
        menu.addSeparator()
        add("Welcome page", window.show_welcome, "Alt+Home", drawing="home", when=self._always)
        add("Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self) -> None:
        document, commands = self._window.document, self._window.commands
        menu = self._window.menuBar().addMenu("&Edit")
        add, chosen = partial(self._add, menu, on_canvas=True), commands.has_selection
        self._add(menu, "Undo", document.undo, Key.Undo, drawing="undo", when=lambda: document.undo_label)
        self._add(
            menu, "Redo", document.redo, "Ctrl+Shift+Z", "Ctrl+Y", drawing="redo", when=lambda: document.redo_label
        )
        menu.addSeparator()
        add("Cut", commands.cut, Key.Cut, when=chosen)
        add("Copy", commands.copy, Key.Copy, when=chosen)
        add("Paste", commands.paste, Key.Paste, when=self._always)
        add("Duplicate", commands.duplicate, "Ctrl+D", when=chosen)
        add("Delete", commands.delete, "Del", "Backspace", when=chosen)
        add("Select all", commands.select_all, Key.SelectAll, when=self._has_steps)
        menu.addSeparator()
        add("Rename", commands.rename, "F2", when=lambda: document.current)
        add("Connect…", commands.choose_inputs, "Ctrl+I", when=commands.has_inputs)
        add("Bypass", commands.bypass, "Ctrl+B", when=lambda: document.selection)

    def _view(self) -> None:
        window, canvas, bench = self._window, self._canvas, self._window.bench
        menu = window.menuBar().addMenu("&View")
        add = partial(self._add, menu, when=self._always)
        add("Zoom in", canvas.zoom_in, "Ctrl++", "Ctrl+=")
        add("Zoom out", canvas.zoom_out, "Ctrl+-")
        add("Actual size", lambda: canvas.zoom_to(1), "Ctrl+0")
        add("Fit the plan", canvas.fit, "Ctrl+9")
        add("Arrange the steps", window.commands.arrange, "Ctrl+L", when=self._has_steps)
        menu.addSeparator()
        for place, (name, pane) in enumerate(bench.panes.items(), 1):
            add(f"Go to the {name}", pane.setFocus, f"Ctrl+{place}")
        add("Go to the next pane", bench.focus_next_pane, "F6")
        menu.addSeparator()
        for name, key in (("canvas", "F7"), ("data", "F8")):
            add(f"Enlarge the {name}", partial(bench.toggle_enlarged, name), key).setCheckable(True)
        appearance, group = menu.addMenu("Appearance"), QActionGroup(self)
        for choice, text in (("system", "As the system"), ("light", "Light"), ("dark", "Dark")):
            action = group.addAction(self._add(appearance, text, partial(theme.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == theme.chosen())
        add("Reset the layout", bench.reset_layout)

    def _plan(self) -> None:
        window, session, runs = self._window, self._window.session, self._window.runs
        menu = window.menuBar().addMenu("&Plan")
        add = partial(self._add, menu, when=self._always)

        def can_run() -> bool:
            return self._has_steps() and not session.running

        add("Add step…", self._canvas.offer_next, "Ctrl+K", drawing="add", about="Search for the next step")
        add("Add note", window.commands.add_note, "Ctrl+Shift+N")
        about = "Add the steps that match rows and merge each match into one golden record"
        add(
            "Find duplicates",
            partial(find_duplicates, window.document, session),
            drawing="duplicates",
            when=self._has_steps,
            about=about,
        )
        add("Parameters…", partial(edit_parameters, window, window.document), "Ctrl+Shift+P", drawing="parameters")
        menu.addSeparator()
        add("Run", runs.start, "Ctrl+R", "F5", when=can_run, about="Run the whole plan and write its results")
        add("Run on Spark…", runs.start_on_spark, when=can_run)
        add("Stop", session.cancel, "Ctrl+.", "Shift+F5", when=lambda: session.busy)
        add("Summary of the last run", runs.show_summary, when=lambda: runs.last)
        add("Refresh the previews", session.refresh, "Ctrl+Shift+R", when=self._has_steps)

    def _tools(self) -> None:
        window = self._window
        menu = window.menuBar().addMenu("&Tools")
        for tool in TOOLS:
            when = (lambda: window.document.current) if tool.needs_step else None
            self._add(menu, tool.title, partial(window.open_tool, tool), drawing=tool.icon, when=when, about=tool.about)

    def _help(self) -> None:
        window = self._window
        menu = window.menuBar().addMenu("&Help")
        self._add(menu, "Keys and gestures", lambda: show_keys(window, self.actions), "F1")
        self._add(menu, "About Onefold", partial(show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Toolbar", movable=False, iconSize=QSize(16, 16))
        bar.setObjectName("toolbar")
        bar.toggleViewAction().setVisible(False)
        tools = [tool.title.rstrip("…") for tool in TOOLS if tool.toolbar]
        for names, worded in (
            (["Welcome page", "Open", "Save"], False),
            (["Undo", "Redo"], False),
            (["Add data", "Add step", "Find duplicates"], True),
            ([*tools, "Parameters"], True),
        ):
            if bar.actions():
                bar.addSeparator()
            for name in names:
                self.actions[name].setIconText(name)
                bar.addAction(self.actions[name])
                made = bar.widgetForAction(self.actions[name])
                assert isinstance(made, QToolButton)
                made.setAccessibleName(name)
                if worded:
                    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        self._stop = bar.addWidget(button("Stop the preview", self.actions["Stop"].trigger, "link", "stop"))
        self._patience = QTimer(self, singleShot=True, interval=_MILLISECONDS_BEFORE_STOP)
        self._patience.timeout.connect(lambda: self._stop.setVisible(True))
        self._run = button("Run", self.actions["Run"].trigger, "primary", "run")
        self._run.setToolTip(self.actions["Run"].toolTip())
        self._run.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar.addWidget(self._run)
        return bar

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_plans():
            self._recent.addAction(literal(str(path)), partial(self._window.files.open, path))
        if self._recent.isEmpty():
            self._recent.addAction("No plans yet").setEnabled(False)

    def _pop_up(self, point: QPoint) -> None:
        names: tuple[str, ...]
        if self._canvas.mirror.picked_wire:
            names = "Add step", "Delete"
        elif self._window.document.selection:
            names = "Add step", "", "Rename", "Connect", "Bypass", "Duplicate", "", "Cut", "Copy", "Delete"
        elif self._canvas.mirror.picked_notes:
            names = "Duplicate", "Cut", "Copy", "Delete"
        else:
            names = "Add step", "Add data", "Add note", "", "Paste", "Select all", "", "Arrange the steps"
        menu = QMenu(self._canvas)
        for name in names:
            menu.addAction(self.actions[name]) if name else menu.addSeparator()
        self._canvas.menu_point = point
        menu.exec(point)
        self._canvas.menu_point = None
        menu.deleteLater()
