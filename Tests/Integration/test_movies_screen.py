"""Movies in full screen, started from a shell in a tmux server of its own."""

import fcntl
import os
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from movies_support import Movies


@dataclass(frozen=True)
class Window:
    program: Path
    movies: Movies

    def tmux(self, *arguments: str) -> str:
        return subprocess.check_output(
            [self.program, "-u", "-f", os.devnull, "-S", "tmux", *arguments],
            cwd=self.movies.home,
            env=self.movies.environment,
            encoding="utf-8",
        )

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def paste(self, text: str) -> None:
        """Adds the markers only if the program has asked for them, as a terminal does."""
        self.tmux("set-buffer", text, ";", "paste-buffer", "-p")

    def start(self, options: str = "") -> None:
        self.press("stty -g > before", "Enter")
        program = shlex.quote(str(self.movies.program))
        self.press(f"sh -c 'echo $$ > pid; exec \"$@\"' - {program} {options}", "Enter")
        self.shows("12 Angry Men")

    def wait(self, condition: Callable[[str], bool]) -> str:
        deadline = time.monotonic() + 20
        while not condition(screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.02)
        return screen

    def shows(self, text: str) -> str:
        return self.wait(lambda screen: text in screen)

    def assert_restored(self, status: int) -> None:
        self.wait(lambda screen: "stty -g > before" in screen)
        # The shell would take the markers of a paste for part of the command.
        self.paste('s=$?; stty -g | cmp - before && echo "restored $s."')
        self.press("Enter")
        self.shows(f"restored {status}.")
        modes = self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{wrap_flag}")
        assert modes == "011\n"


@pytest.fixture
def window(
    built: Callable[[str], Path], installed: Callable[[str], Path], tmp_path: Path
) -> Iterator[Window]:
    window = Window(installed("tmux"), Movies(built("movies"), tmp_path))
    # Unlike bash, dash does not repair the terminal after a program.
    window.tmux("new-session", "-d", "-x", "80", "-y", "24", str(installed("dash")))
    yield window
    window.tmux("kill-server")


def test_searching_toggling_and_details(window: Window) -> None:
    window.start()
    window.press("/", "AMELIE")
    window.shows("1 of 100 films")
    window.press("Enter", "Space")
    window.shows(">[x] Amélie (2001)")
    window.press("Enter")
    window.shows("Cast: Audrey Tautou")
    window.press("Escape")
    window.shows("Search: AMELIE")
    window.press("u")
    window.shows(">[ ] Amélie (2001)")


def test_waiting_for_keys_does_not_hold_up_the_films(window: Window) -> None:
    """Dispatch has a thread for each core, and takes a second to add one."""
    window.press(f"taskset -pc {min(os.sched_getaffinity(0))} $$", "Enter")

    def seconds_to_start() -> float:
        began = time.monotonic()
        window.start()
        seconds = time.monotonic() - began
        window.press("q")
        window.wait(lambda screen: "12 Angry Men" not in screen)
        return seconds

    assert any(seconds_to_start() < 0.9 for _ in range(5))


def test_pasted_text_and_alt_keys_are_not_commands(window: Window) -> None:
    window.start()
    window.press("M-x")
    window.paste("Star Trek\n")
    window.shows("Search: Star Trek▏")
    window.press("C-u", "ja")
    window.paste("ws")
    assert "Search: jaws▏" in window.shows("1 of 100 films · 0 watched")


def test_keys_typed_ahead_wait_for_the_search(window: Window) -> None:
    window.start()
    window.press("/", "jaws", "Enter", "Space")
    assert "1 watched" in window.shows(">[x] Jaws (1975)")


def test_a_download_shows_progress_until_its_row_is_removed(window: Window) -> None:
    window.start("--latency 500")
    window.press("d")
    window.shows("█░")
    window.press("x")
    assert "downloading" not in window.shows("99 films")


def test_quitting_waits_for_a_save(window: Window) -> None:
    window.start("--latency 500 --log")
    window.press("Space", "q")
    window.assert_restored(0)
    assert window.movies.watched("") == ["12 Angry Men (1957)"]
    assert (
        "didTapWatchToggle" in window.movies.library.with_name("movies.log").read_text()
    )


def test_a_warning_stays_while_marks_are_not_remembered(window: Window) -> None:
    window.movies.library.parent.mkdir(parents=True)
    with window.movies.library.with_name(".library.json.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        window.start()
        window.wait(lambda screen: "is using it" in " ".join(screen.split()))
        window.press("Space")
        assert "the library is in use" in window.shows(">[x] 12 Angry Men")
    assert "the library is in use" not in window.shows("remembered again")


def test_a_resize_redraws(window: Window) -> None:
    window.start()
    window.press("End")
    window.shows(">[ ] Y tu mamá también (2001)")
    window.tmux("resize-window", "-x", "20", "-y", "8")
    assert "q quit" in window.shows(">[ ] Y tu mamá tamb…").splitlines()[-1]


def test_ctrl_c_restores_the_terminal(window: Window) -> None:
    window.start()
    window.press("C-c")
    window.assert_restored(128 + signal.SIGINT)


def test_ctrl_c_says_when_it_cuts_a_save_short(window: Window) -> None:
    window.start("--latency 60000")
    window.press("Space")
    window.shows(">[x] 12 Angry Men")
    window.press("C-c")
    window.shows("stopped before the last marks were saved")
    window.assert_restored(128 + signal.SIGINT)
    assert window.movies.watched("") == []


def test_sigterm_restores_the_terminal(window: Window) -> None:
    window.start()
    os.kill(int((window.movies.home / "pid").read_text()), signal.SIGTERM)
    window.assert_restored(128 + signal.SIGTERM)


def test_ctrl_z_restores_the_terminal_and_fg_takes_it_again(window: Window) -> None:
    window.start()
    window.press("C-z")
    window.assert_restored(128 + signal.SIGTSTP)
    window.press("fg", "Enter")
    window.shows("12 Angry Men")
    window.press("Space")
    window.shows(">[x] 12 Angry Men")


def stop_and_send_to_the_background(window: Window) -> None:
    window.press("C-z")
    window.assert_restored(128 + signal.SIGTSTP)
    window.press("clear; bg; wait; jobs", "Enter")
    window.shows("Stopped")


def test_in_the_background_it_stops_again_until_fg(window: Window) -> None:
    window.start()
    stop_and_send_to_the_background(window)
    window.press("fg", "Enter")
    window.shows("12 Angry Men")
    window.press("Space")
    window.shows(">[x] 12 Angry Men")


def test_in_the_background_it_stops_its_whole_pipeline(window: Window) -> None:
    window.press(f"{shlex.quote(str(window.movies.program))} | cat", "Enter")
    window.press("details 1", "Enter")
    window.shows("12 Angry Men")
    window.press("C-z")
    window.shows("Stopped")
    window.press('clear; bg; wait; echo "waited $?."; fg', "Enter")
    window.shows("waited 0.")
    window.press("details 2", "Enter")
    window.shows("A Space Odyssey")


def test_a_stopped_job_can_be_killed(window: Window) -> None:
    window.start()
    stop_and_send_to_the_background(window)
    window.press('kill %1; bg; wait %1; echo "ended $?."', "Enter")
    window.shows(f"ended {128 + signal.SIGTERM}.")
